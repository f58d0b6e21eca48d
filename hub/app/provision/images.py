"""Puts MicroPython itself onto a board: a Pico takes its image as a file, and an ESP32 from esptool."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from hub.app.provision.devices import Devices
from hub.app.provision.usb import GET_IMAGE
from props.errors import InvalidInputError, PfahlerError
from props.text import read_bytes

LARGEST_IMAGE = 16_000_000
UF2_START, ESP32_START = b"UF2\n", b"\xe9"
ESP32_OFFSET = "0x1000"
ESPTOOL_S = 300
COMES_BACK_S = 30
SETTLES_S = 1


def install(image: Path, port: str | None, devices: Devices, say: Callable[[str], None]) -> str:
    """Write an image, and return the port on which the board then answers. Raises PfahlerError."""
    content = read_bytes(image, LARGEST_IMAGE)
    if content.startswith(UF2_START):
        say("Copying MicroPython onto the Pico.")
        return _onto_pico(content, devices)
    if not content.startswith(ESP32_START):
        raise InvalidInputError(f"{image} is no MicroPython image. {GET_IMAGE}")
    port = port or only_port(devices)
    say("Erasing the ESP32 and writing MicroPython, which takes a minute.")
    _onto_esp32(image, port)
    return port


def only_port(devices: Devices) -> str:
    """Return the port of the one board that is plugged in.

    Raises PfahlerError if there is none, or several.
    """
    ports = list(devices.ports())
    if len(ports) > 1:
        raise PfahlerError(f"Several boards are plugged in. Name one with --port: {', '.join(ports)}.")
    if not ports and devices.waiting_picos():
        raise PfahlerError(f"This Pico has no MicroPython yet. {GET_IMAGE}")
    if not ports:
        raise PfahlerError("No board is plugged in. Use a USB cable that carries data: many only charge.")
    return ports[0]


def _onto_pico(content: bytes, devices: Devices) -> str:
    drives, before = devices.waiting_picos(), set(devices.ports())
    if len(drives) != 1:
        raise PfahlerError("Plug in one Pico while you hold its BOOTSEL button, so that it shows as a drive.")
    failure = ""
    try:
        (drives[0] / "micropython.uf2").write_bytes(content)
    except OSError as error:
        # A Pico that has its last block leaves at once, which some systems take for an error.
        failure = f" ({error.strerror})"
    give_up = time.monotonic() + COMES_BACK_S
    while not (new := set(devices.ports()) - before):
        if time.monotonic() > give_up:
            raise PfahlerError(
                f"The Pico did not come back with MicroPython{failure}. A Pico W takes the image RPI_PICO_W, "
                "and a Pico 2 W takes RPI_PICO2_W."
            )
        time.sleep(0.2)
    # Linux lists a port a moment before it lets users open it.
    time.sleep(SETTLES_S)
    return min(new)


def _onto_esp32(image: Path, port: str) -> None:
    found = shutil.which("esptool")
    if not found and not find_spec("esptool"):
        raise PfahlerError('An ESP32 gets MicroPython from esptool. Install it: pip install "esptool>=5"')
    program = [found] if found else [sys.executable, "-m", "esptool"]
    words = ["--chip", "esp32", "--port", port, "write-flash", "--erase-all", ESP32_OFFSET, image.resolve()]
    try:
        done = subprocess.run([*program, *map(str, words)], capture_output=True, timeout=ESPTOOL_S)
    except subprocess.TimeoutExpired:
        raise PfahlerError("esptool did not finish. Plug the board in again, and start over.") from None
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())[-300:]
        raise PfahlerError(f"esptool failed: {said} Some boards need their BOOT button held as it starts.")
