"""What is wired to a microcontroller that MicroPython only pretends to be: chip models, and pins."""

import socket
import struct
import time
from collections.abc import Callable

from firmware.micro.plans import PINS
from firmware.micro.standin import frames
from firmware.model.chip import ChipModel
from firmware.model.clock import ModelClock
from firmware.senses import SIDES

FRAME = struct.Struct(frames.LAYOUT)
LOOK_AT_WATCHDOG_S = 0.5


class Bench:
    """Pins go by their names in the plan. `levels` has what the board drives, and `inputs` what it reads.

    `on_turn` is called once in each turn of the board's loop, with the number of reports that wait and of
    taps that are unanswered. It returns a mood of `frames`, and the seconds that pass for the readers.
    """

    def __init__(self, board: str = "pico-w") -> None:
        self.clock = ModelClock()
        self.chips = {side: ChipModel(self.clock) for side in SIDES}
        self.levels: dict[str, float] = {}
        self.frequencies: dict[str, int] = {}
        # A switch that is None never comes to rest, so the node says nothing of it.
        self.inputs: dict[str, bool | None] = {"button": True, "door_switch": None}
        self.battery_v = 3.9
        self.rssi = -50
        self.on_turn: Callable[[int, int], tuple[int, float]] = lambda *_: (frames.IDLE, 0.02)
        self._names = {number: name for name, number in PINS[board].items()}
        self._rattle = False
        self._bites_at: float | None = None

    def serve(self, line: socket.socket) -> bool:
        """Answer until the board has gone. False if its watchdog ran out first."""
        line.settimeout(LOOK_AT_WATCHDOG_S)
        unread, self._bites_at = b"", None
        while True:
            try:
                if not (data := line.recv(65536)):
                    return True
                unread += data
                whole = len(unread) - len(unread) % FRAME.size
                for frame in FRAME.iter_unpack(unread[:whole]):
                    if (answer := self._act(*frame)) is not None:
                        line.sendall(answer.to_bytes(2, "little"))
                unread = unread[whole:]
            except TimeoutError:
                pass
            except ConnectionError:
                return True
            if self._bites_at is not None and time.monotonic() > self._bites_at:
                return False

    def _act(self, kind: int, pin: int, value: int) -> int | None:
        match kind:
            case frames.SET:
                self._set(self._names[pin], value)
            case frames.SEND:
                self._transfer(value)
            case frames.SLEEP:
                self.clock.sleep(value * frames.SLEEP_UNIT_S)
            case frames.DUTY:
                self.levels[self._names[pin]] = value / 0xFFFF
            case frames.FREQUENCY:
                self.frequencies[self._names[pin]] = value
            case frames.FEED:
                self._bites_at = time.monotonic() + value / 1000 if value else None
                return 0 if pin else None
            case _:
                return self._answer(kind, pin, value)
        return None

    def _answer(self, kind: int, pin: int, value: int) -> int:
        match kind:
            case frames.EXCHANGE:
                return self._transfer(value)
            case frames.GET:
                if (level := self.inputs.get(self._names.get(pin, ""), True)) is None:
                    level = self._rattle = not self._rattle
                return level
            case frames.ANALOGUE:
                return round(self.battery_v * 1000 / 2)
            case frames.RADIO:
                return -self.rssi
        mood, skip_s = self.on_turn(value, pin)
        return mood << 8 | round(skip_s * 100)

    def _set(self, name: str, level: int) -> None:
        self.levels[name] = level
        if name.endswith("_reset"):
            self.chips[name.removesuffix("_reset")].set_reset_pin(bool(level))

    def _transfer(self, value: int) -> int:
        selected = [chip for side, chip in self.chips.items() if self.levels.get(f"{side}_select") == 0]
        if len(selected) != 1:
            return 0xFFFF
        high, low = selected[0].xfer2([value >> 8, value & 0xFF])
        return high << 8 | low
