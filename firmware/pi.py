"""The Pi's own buses. Where one is missing this says so: nothing here falls back to a simulation."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from firmware.senses import SIDES
from props.errors import PfahlerError

SPI_HZ = 1_000_000
# The chip behind the 40-pin header: on a Pi 5, on a Pi 4, and on all older ones.
HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
NOT_A_PI = "To run a node with no hardware, add --virtual."


@contextmanager
def open_spi(side: str) -> Iterator[Any]:
    try:
        import spidev
    except ImportError as error:
        raise PfahlerError(
            f"The reader's library is missing ({error.name}). Run the installer from `pfahler provision`, "
            f"or install pfahler[pi]. {NOT_A_PI}"
        ) from None
    spi, select = spidev.SpiDev(), SIDES.index(side)
    device = f"/dev/spidev0.{select}"
    try:
        spi.open(0, select)
    except PermissionError:
        raise PfahlerError(f"{device}: this user may not use SPI. Add it to the group `spi`.") from None
    except OSError:
        raise PfahlerError(
            f"{device} is missing, so SPI is off. Put dtparam=spi=on in /boot/firmware/config.txt, "
            f"and reboot. {NOT_A_PI}"
        ) from None
    try:
        spi.max_speed_hz = SPI_HZ
        yield spi
    finally:
        spi.close()


@contextmanager
def open_pins() -> Iterator[Any]:
    """A gpiozero pin factory: lgpio, which works on every Pi, unless the user has named another."""
    try:
        if "GPIOZERO_PIN_FACTORY" in os.environ:
            from gpiozero import Device

            Device.ensure_pin_factory()
            factory = Device.pin_factory
        else:
            import lgpio  # type: ignore[import-not-found]
            from gpiozero.pins.lgpio import LGPIOFactory

            factory = LGPIOFactory(chip=header_chip(lgpio))
    # lgpio's errors have a class of their own, which cannot be named where lgpio is missing.
    except Exception as error:
        raise PfahlerError(
            f"The GPIO pins cannot be opened ({error}). Install python3-lgpio, add this user to the group "
            f"`gpio`, and run from a folder that it may write. {NOT_A_PI}"
        ) from None
    try:
        yield factory
    finally:
        factory.close()


def header_chip(lgpio: Any, devices: Path = Path("/dev")) -> int | None:
    """Return the number of the header's GPIO chip, found by its label: kernels number the chips differently.

    None leaves the choice to gpiozero.
    """
    for device in sorted(devices.glob("gpiochip[0-9]*")):
        number = int(device.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label in HEADER_CHIPS:
                return number
    return None


def vitals(root: Path = Path("/")) -> dict[str, Any]:
    """Return the Wi-Fi's signal in dBm, and whether the supply sags, as far as this machine tells."""
    found: dict[str, Any] = {}
    for line in _text(root / "proc/net/wireless").splitlines()[2:]:
        level = "".join(line.split()[3:4]).rstrip(".")
        if level.startswith("-") and level[1:].isdecimal() and int(level) > -256:
            found["rssi"] = int(level)
    for sensor in root.glob("sys/class/hwmon/*"):
        if _text(sensor / "name") == "rpi_volt" and (alarm := _text(sensor / "in0_lcrit_alarm")):
            found["low_voltage"] = alarm != "0"
    return found


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
