"""A Pi's board, put together with gpiozero from its pin plan."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from gpiozero import InputDevice, OutputDevice, PWMOutputDevice

from firmware.beacon import LED_LEGS, Beacon
from firmware.board import BUTTON_SETTLES_S, DOOR_SETTLES_S, Board
from firmware.chip import Chip, Registers
from firmware.clock import Clock
from firmware.reader import Reader
from firmware.registers import Spi, SpiRegisters
from firmware.switch import Switch
from firmware.wiring import Wiring
from props.errors import PfahlerError

LED_HZ = 100


@contextmanager
def open_board(wiring: Wiring, pins: Any, buses: Mapping[str, Spi], clock: Clock) -> Iterator[Board]:
    """Open a node's hardware on a gpiozero pin factory and an open SPI device for each side."""
    with ExitStack() as devices:

        def claim(device: Any, name: str, **options: Any) -> Any:
            if name not in wiring.pins_in_use:
                return None
            try:
                return devices.enter_context(device(wiring.pins[name], pin_factory=pins, **options))
            # Each pin library has errors of its own.
            except Exception as error:
                raise PfahlerError(
                    f"{wiring.where(name)} cannot be claimed ({error}). If the node is "
                    "already running, stop it first: sudo systemctl stop pfahler-node"
                ) from None

        def switch(name: str, settle_s: float) -> Switch | None:
            pin = claim(InputDevice, name, pull_up=True)
            return None if pin is None else Switch(lambda: bool(pin.is_active), settle_s)

        def output(act: Callable[..., None], device: Any, name: str, **options: Any) -> Any:
            pin = claim(device, name, **options)
            return None if pin is None else partial(act, pin)

        relay = output(_switch, OutputDevice, "relay", active_high=wiring.relay != "active-low")
        readers = []
        for side in wiring.sides:
            reset = claim(OutputDevice, f"{side}_reset", initial_value=True)
            readers.append(Reader(side, Chip(_registers(buses[side]), wiring.gain_db, clock), reset, clock))
        lit_high = wiring.led != "common-anode"
        legs = [output(_dim, PWMOutputDevice, leg, active_high=lit_high, frequency=None) for leg in LED_LEGS]
        if wiring.buzzer == "active":
            buzzer = output(_switch, OutputDevice, "buzzer")
        else:
            buzzer = output(_pitch, PWMOutputDevice, "buzzer", frequency=None)
        button, door = switch("button", BUTTON_SETTLES_S), switch("door_switch", DOOR_SETTLES_S)
        board = Board(readers, Beacon([leg for leg in legs if leg], buzzer), button, door, clock, relay)
        if relay:
            devices.callback(relay, False)
        yield board


def _registers(spi: Spi) -> Registers:
    try:
        from firmware.stock import LibraryRegisters
    except ImportError:
        # A card that was set up with no internet cannot have fetched the library.
        return SpiRegisters(spi)
    return LibraryRegisters(spi)


def _switch(device: Any, on: object) -> None:
    device.value = bool(on)


def _dim(leg: Any, level: int) -> None:
    _drive(leg, LED_HZ if 0 < level < 255 else None, level / 255)


def _pitch(buzzer: Any, hz: int) -> None:
    _drive(buzzer, hz or None, 0.5 if hz else 0)


def _drive(device: Any, hz: int | None, value: float) -> None:
    # A Pi makes PWM in software, which costs processor time even at a level of 0 or 1.
    if hz != device.frequency:
        device.frequency = hz
    device.value = value
