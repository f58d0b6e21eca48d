"""The levels of each DMX universe: fading them, and sending them for as long as the hub runs."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from props.gamefile.cue_parts import DMX_CHANNELS, Dmx, by_channel

# A node that hears nothing for 2.5 s takes its source for lost.
REFRESH_S = 0.8
# UDP loses packets, so each change is sent this often.
REPEATS = 3

Output = tuple[str, str, int, int]


class _Fade(NamedTuple):
    first: int
    last: int
    began: float
    seconds: float

    def level(self, now: float) -> int:
        done = min(1, (now - self.began) / self.seconds) if self.seconds else 1
        return round(self.first + (self.last - self.first) * done)


class _Return(NamedTuple):
    """The level that a channel goes back to, after a cue that lasts only so long."""

    cue_id: str
    level: int
    due: float
    fade_s: float


@dataclass
class _Universe:
    fades: dict[int, _Fade] = field(default_factory=dict)
    returns: dict[int, _Return] = field(default_factory=dict)
    frame: bytes = b""
    sent_at: float = 0
    repeats: int = 0
    sequence: int = 0

    def fade(self, channel: int, level: int, now: float, seconds: float) -> None:
        first = self.fades[channel].level(now) if channel in self.fades else 0
        self.fades[channel] = _Fade(first, level, now, seconds)


class Dimmers:
    """Keeps the DMX levels. Nothing is sent to a universe until a cue or a call for help has set it."""

    def __init__(self, send: Callable[[Output, bytes, int], object]) -> None:
        self._send = send
        self._universes: dict[Output, _Universe] = {}

    def begin(self, cue_id: str, dmx: Dmx, fade_s: float, now: float) -> None:
        """Start fading to a cue's levels, and note what its timed channels go back to."""
        levels = by_channel(dmx.channels)
        if not levels:
            return
        universe = self._universes.setdefault(dmx.output, _Universe())
        for channel, level in levels.items():
            earlier = universe.returns.pop(channel, None)
            if dmx.seconds:
                resting = universe.fades[channel].last if channel in universe.fades else 0
                back = earlier.level if earlier else resting
                universe.returns[channel] = _Return(cue_id, back, now + dmx.seconds, fade_s)
            universe.fade(channel, level, now, fade_s)

    def end(self, now: float, cue_ids: Collection[str] | None = None) -> None:
        """Put back what these cues set for a time only. With no cues named, do so for all, with no fade."""
        for universe in self._universes.values():
            for channel, back in list(universe.returns.items()):
                if cue_ids is None or back.cue_id in cue_ids:
                    del universe.returns[channel]
                    universe.fade(channel, back.level, now, 0 if cue_ids is None else back.fade_s)

    def set_for_help(self, every: Iterable[Dmx], now: float) -> None:
        """Set the levels that are named for a call for help, at once, and all other channels to 0."""
        old, self._universes = self._universes, {}
        for dmx in every:
            sequence = old[dmx.output].sequence if dmx.output in old else 0
            universe = self._universes.setdefault(dmx.output, _Universe(sequence=sequence))
            for channel, level in by_channel(dmx.on_help or {}).items():
                universe.fade(channel, level, now, 0)

    def keep_only(self, outputs: Collection[Output]) -> None:
        """Stop sending to the universes that an edit has taken out of the game."""
        self._universes = {output: it for output, it in self._universes.items() if output in outputs}

    def go_on(self, now: float) -> None:
        """Send each universe whose levels have changed, or that is due to be sent again."""
        for output, universe in self._universes.items():
            for channel, back in list(universe.returns.items()):
                if back.due <= now:
                    del universe.returns[channel]
                    universe.fade(channel, back.level, now, back.fade_s)
            frame = bytearray(DMX_CHANNELS)
            for channel, fade in universe.fades.items():
                frame[channel - 1] = fade.level(now)
            if frame != universe.frame:
                universe.frame, universe.repeats = bytes(frame), REPEATS
            if universe.repeats or now - universe.sent_at >= REFRESH_S:
                universe.repeats, universe.sent_at = max(0, universe.repeats - 1), now
                universe.sequence += 1
                self._send(output, universe.frame, universe.sequence)
