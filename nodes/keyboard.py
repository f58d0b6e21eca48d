"""A USB reader that types each tag's number, on a Pi. Its keys are read from Linux's input devices."""

import logging
import os
import select
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from firmware.senses import ReaderHealth, Sensed, Tap
from props.errors import InvalidInputError
from props.uid import LONGEST_SPELLING, from_keyboard

log = logging.getLogger(__name__)

DEVICES = Path("/dev/input/by-id")
LOOK_EVERY_S = 1.0
# struct input_event: a time, a type, a code and a value.
EVENT = struct.Struct("llHHi")
KEY, PRESSED = 1, 1
# From linux/input-event-codes.h: the row of digits, the keypad, and the letters of hex.
KEYS = {
    **dict(zip(range(2, 12), "1234567890", strict=True)),
    **dict(zip((79, 80, 81, 75, 76, 77, 71, 72, 73, 82), "1234567890", strict=True)),
    **dict(zip((30, 48, 46, 32, 18, 33), "ABCDEF", strict=True)),
}
ENTER = (28, 96)


class KeyboardReader:
    """Listens to every keyboard that is plugged in, now or later.

    If it `is_only_reader`, the node has a reader fault while there is none.
    """

    def __init__(
        self, spelling: str, sense: Callable[[Sensed], None], is_only_reader: bool, devices: Path = DEVICES
    ) -> None:
        self._spelling = spelling
        self._sense = sense
        self._is_only_reader = is_only_reader
        self._devices = devices
        self._open: dict[int, Path] = {}
        self._typed: dict[int, str] = {}
        self._is_there = True
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="keyboard", daemon=True)

    def __enter__(self) -> "KeyboardReader":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        for descriptor in self._open:
            os.close(descriptor)

    def _listen(self) -> None:
        while not self._stopping.is_set():
            self._look_for_devices()
            for descriptor in select.select(list(self._open), [], [], LOOK_EVERY_S)[0]:
                self._read(descriptor)

    def _look_for_devices(self) -> None:
        for path in set(self._devices.glob("*-event-kbd")) - set(self._open.values()):
            with suppress(OSError):
                self._open[os.open(path, os.O_RDONLY | os.O_NONBLOCK)] = path
        if self._is_there != bool(self._open):
            self._is_there = bool(self._open)
            if not self._is_there:
                log.error("No keyboard-style reader is plugged in, or this user is not in the group `input`.")
            if self._is_only_reader:
                self._sense(ReaderHealth(ok=self._is_there))

    def _read(self, descriptor: int) -> None:
        try:
            events = os.read(descriptor, 64 * EVENT.size)
        except OSError:
            events = b""
        if not events:
            os.close(descriptor)
            del self._open[descriptor]
            self._typed.pop(descriptor, None)
        for _, _, kind, code, value in EVENT.iter_unpack(events):
            if (kind, value) == (KEY, PRESSED):
                self._press(descriptor, code)

    def _press(self, descriptor: int, code: int) -> None:
        typed = self._typed.pop(descriptor, "")
        if code not in ENTER:
            self._typed[descriptor] = (typed + KEYS.get(code, ""))[:LONGEST_SPELLING]
        elif typed:
            try:
                self._sense(Tap(from_keyboard(typed, self._spelling)))
            except InvalidInputError as fault:
                log.error("%s", fault)
