"""What the speakers and screens are to play. Each of their pages waits here for the next change."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from props.gamefile.cues import Cue

STALE_S = 2.0
# Each page that waits holds one of the server's spare threads. Any more ask again and again instead.
MOST_WAITING = 8
MOST_KEPT = 32
MOST_KNOWN = 100
GONE_S = 8.0
LAYERS = ("music", "picture", "video")


class Signal(NamedTuple):
    """A sound that was played once, with its number and time."""

    number: int
    at: float
    cue: Cue


class Standing(NamedTuple):
    """Music, a picture or a video. Unlike a sound, it is joined by a page that comes late."""

    number: int
    cue_id: str
    cue: Cue
    layer: str
    """One of `LAYERS`. A page plays one thing on each."""
    at: float


class News(NamedTuple):
    """What a page is told: its next cursor, whether to stop, and what to play."""

    cursor: str
    stop: bool
    cues: list[Cue]
    crowded: bool
    standing: list[tuple[Standing, float]]
    """Each with the seconds since it began."""


class Speakers:
    """Keeps what is playing, and wakes the pages that wait for a change."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds
        self._instance = secrets.token_hex(4)
        self._bell = threading.Condition()
        self._signals: deque[Signal] = deque(maxlen=MOST_KEPT)
        self._count = self._stopped = self._waiting = 0
        self._heard: dict[str, tuple[str, float, bool]] = {}
        self._closed = False
        self._standing: dict[tuple[str, str], Standing] = {}
        """By layer and speaker's name. The empty name is for every speaker that has none of its own."""

    def play(self, cue_id: str, cue: Cue) -> None:
        """Start a cue's sound, and put its music, picture or video in the place of what was there."""
        with self._bell:
            self._count += 1
            if cue.sound:
                self._signals.append(Signal(self._count, self._seconds(), cue))
            for layer in (layer for layer in LAYERS if getattr(cue, layer)):
                self._put(Standing(self._count, cue_id, cue, layer, self._seconds()))
            self._bell.notify_all()

    def end(self, cue_ids: Collection[str] = ()) -> None:
        """End the music, pictures and videos of these cues, and any whose `hold_s` has passed."""
        with self._bell:
            now = self._seconds()
            kept = {
                key: it
                for key, it in self._standing.items()
                if it.cue_id not in cue_ids and not (it.cue.hold_s and now - it.at >= it.cue.hold_s)
            }
            if len(kept) < len(self._standing):
                self._standing, self._count = kept, self._count + 1
                self._bell.notify_all()

    def follow_edit(self, cues: Mapping[str, Cue]) -> None:
        """Give what is playing its cue's new settings, or end it if the cue no longer has it."""
        with self._bell:
            playing = sorted(self._standing.values(), key=lambda it: it.number)
            if all(cues.get(it.cue_id) == it.cue for it in playing):
                return
            self._standing, self._count = {}, self._count + 1
            for it in playing:
                cue = cues.get(it.cue_id)
                if cue and getattr(cue, it.layer) == getattr(it.cue, it.layer):
                    self._put(it._replace(cue=cue))
            self._bell.notify_all()

    def lasting(self) -> set[str]:
        """Return the cues that go on until they are stopped. A video that does not loop ends by itself."""
        with self._bell:
            return {it.cue_id for it in self._standing.values() if it.layer != "video" or it.cue.loop}

    def stop(self) -> None:
        """Stop everything at once, with no fade."""
        with self._bell:
            self._stopped = self._count = self._count + 1
            self._signals.clear()
            self._standing.clear()
            self._bell.notify_all()

    def close(self) -> None:
        """Let go of every page that waits, as the hub stops."""
        with self._bell:
            self._closed = True
            self._bell.notify_all()

    def listening(self, mute_too: bool = False) -> list[str]:
        """Return the name of each page whose sound is on. It is empty for a page that has none."""
        with self._bell:
            heard = (page for page in self._heard.values() if self._seconds() - page[1] < GONE_S)
            return sorted(name for name, _, is_mute in heard if mute_too or not is_mute)

    def news(self, page: str, name: str, cursor: str, patience_s: float, is_mute: bool = False) -> News:
        """Wait for a change after the cursor, and return it. An unknown cursor starts from now."""
        with self._bell:
            self._note(page, name, is_mute)
            instance, _, number = cursor.partition("-")
            if instance != self._instance or not (number.isascii() and number.isdecimal()):
                return News(self._cursor(), bool(cursor), [], False, self._standing_for(name))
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
            return News(
                self._cursor(), self._stopped > after, cues, crowded or self._closed, self._standing_for(name)
            )

    def _put(self, new: Standing) -> None:
        if not new.cue.speaker:
            self._standing = {key: it for key, it in self._standing.items() if it.layer != new.layer}
        for name in new.cue.speaker or [""]:
            self._standing[new.layer, name] = new

    def _standing_for(self, name: str) -> list[tuple[Standing, float]]:
        found = (self._standing.get((layer, name)) or self._standing.get((layer, "")) for layer in LAYERS)
        return [(it, self._seconds() - it.at) for it in found if it]

    def _cursor(self) -> str:
        return f"{self._instance}-{self._count}"

    def _note(self, page: str, name: str, is_mute: bool) -> None:
        self._heard.pop(page, None)
        self._heard[page] = (name, self._seconds(), is_mute)
        if len(self._heard) > MOST_KNOWN:
            del self._heard[next(iter(self._heard))]
