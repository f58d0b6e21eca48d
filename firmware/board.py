"""Everything that is wired to one node, put together from its pin plan."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from gpiozero import RGBLED, Buzzer, InputDevice, OutputDevice, PWMOutputDevice

from firmware.beacon import Beacon
from firmware.chip import Chip, Spi
from firmware.clock import Clock
from firmware.reader import Reader
from firmware.senses import Contact, Press, ReaderHealth, Sensed, Tap
from firmware.switch import Switch
from firmware.wiring import LED_LEGS, Wiring, pin_name
from props.errors import PfahlerError

# Short enough for a wand that brushes past a tag, and long enough to leave the processor mostly idle.
REST_S = 0.005
BUTTON_SETTLES_S = 0.02
# A door rattles in its frame for longer than a button bounces.
DOOR_SETTLES_S = 0.2


@dataclass
class Board:
    readers: list[Reader]
    beacon: Beacon
    button: Switch | None
    door: Switch | None
    clock: Clock
    health: ReaderHealth = ReaderHealth()  # noqa: RUF009

    def poll(self) -> Iterator[Sensed]:
        """Look at everything once, and rest."""
        for reader in self.readers:
            yield from (Tap(uid, reader.side) for uid in reader.poll())
        now = self.clock.monotonic()
        if self.button and self.button.changed(now) and self.button.closed:
            yield Press()
        # The magnet closes the switch while the door is shut.
        if self.door and self.door.changed(now):
            yield Contact(open=not self.door.closed)
        health = ReaderHealth(
            ok=all(reader.fault is None for reader in self.readers),
            resets=sum(reader.resets for reader in self.readers),
        )
        if health != self.health:
            self.health = health
            yield health
        self.clock.sleep(REST_S)


@contextmanager
def open_board(wiring: Wiring, pins: Any, buses: Mapping[str, Spi], clock: Clock) -> Iterator[Board]:
    """`pins` is a gpiozero pin factory, and `buses` has an open SPI device for each side."""
    with ExitStack() as devices:

        def claim(device: Any, *names: str, **options: Any) -> Any:
            if names[0] not in wiring.pins_in_use:
                return None
            numbers = [wiring.pins[name] for name in names]
            try:
                return devices.enter_context(device(*numbers, pin_factory=pins, **options))
            # Each pin library has errors of its own.
            except Exception as error:
                raise PfahlerError(
                    f"{', '.join(map(pin_name, numbers))} cannot be claimed ({error}). If the node is "
                    "already running, stop it first: sudo systemctl stop pfahler-node"
                ) from None

        def switch(name: str, settle_s: float) -> Switch | None:
            pin = claim(InputDevice, name, pull_up=True)
            return None if pin is None else Switch(pin, settle_s)

        readers = []
        for side in wiring.sides:
            reset = claim(OutputDevice, f"{side}_reset", initial_value=True)
            readers.append(Reader(side, Chip(buses[side], wiring.gain_db, clock), reset, clock))
        beacon = Beacon(
            claim(RGBLED, *LED_LEGS, active_high=wiring.led != "common-anode"),
            claim(Buzzer if wiring.buzzer == "active" else PWMOutputDevice, "buzzer"),
        )
        button, door = switch("button", BUTTON_SETTLES_S), switch("door_switch", DOOR_SETTLES_S)
        yield Board(readers, beacon, button, door, clock)
