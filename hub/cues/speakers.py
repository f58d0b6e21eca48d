"""Sounds on their way to the speaker pages, each of which waits here for the next."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from props.gamefile.cues import Cue

STALE_S = 2.0
# Each page that waits holds one of the server's spare threads. Any more ask again and again instead.
MOST_WAITING = 8
MOST_KEPT = 32
MOST_KNOWN = 100
GONE_S = 8.0


class Signal(NamedTuple):
    number: int
    at: float
    cue: Cue


class News(NamedTuple):
    cursor: str
    stop: bool
    cues: list[Cue]
    crowded: bool


class Speakers:
    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds
        self._instance = secrets.token_hex(4)
        self._bell = threading.Condition()
        self._signals: deque[Signal] = deque(maxlen=MOST_KEPT)
        self._count = self._stopped = self._waiting = 0
        self._heard: dict[str, tuple[str, float]] = {}
        self._closed = False

    def play(self, cue: Cue) -> None:
        with self._bell:
            self._count += 1
            self._signals.append(Signal(self._count, self._seconds(), cue))
            self._bell.notify_all()

    def stop(self) -> None:
        with self._bell:
            self._stopped = self._count = self._count + 1
            self._signals.clear()
            self._bell.notify_all()

    def close(self) -> None:
        """Let go of every page that waits, as the hub stops."""
        with self._bell:
            self._closed = True
            self._bell.notify_all()

    def listening(self) -> list[str]:
        """The name of each page that is switched on; empty for one that has none."""
        with self._bell:
            return sorted(name for name, at in self._heard.values() if self._seconds() - at < GONE_S)

    def news(self, page: str, name: str, cursor: str, patience_s: float) -> News:
        """What has come since the cursor. A page with no cursor of this hub's starts from now."""
        with self._bell:
            self._note(page, name)
            instance, _, number = cursor.partition("-")
            if instance != self._instance or not (number.isascii() and number.isdecimal()):
                return News(self._cursor(), bool(cursor), [], False)
            after, crowded = int(number), self._waiting >= MOST_WAITING
            if not crowded:
                self._waiting += 1
                self._bell.wait_for(lambda: self._closed or self._count != after, patience_s)
                self._waiting -= 1
            cues = [
                cue
                for count, at, cue in self._signals
                if count > after
                and self._seconds() - at <= STALE_S
                and (not cue.speaker or name in cue.speaker)
            ]
            return News(self._cursor(), self._stopped > after, cues, crowded or self._closed)

    def _cursor(self) -> str:
        return f"{self._instance}-{self._count}"

    def _note(self, page: str, name: str) -> None:
        self._heard.pop(page, None)
        self._heard[page] = (name, self._seconds())
        if len(self._heard) > MOST_KNOWN:
            del self._heard[next(iter(self._heard))]
