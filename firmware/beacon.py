"""Plays a show on an RGB LED and a buzzer. It keeps no time: it is told how far the show has got."""

import math
from collections.abc import Callable, Iterable, Sequence

from props.signals import COLOURS, REST, Show

DARK = COLOURS["dark"]
LED_LEGS = ("red", "green", "blue")


class Beacon:
    """Each of `legs` takes a brightness from 0 to 255, and `buzzer` a pitch in hertz, or 0 for silence."""

    def __init__(self, legs: Sequence[Callable[[int], None]], buzzer: Callable[[int], None] | None) -> None:
        self._legs = legs
        self._buzzer = buzzer
        self._colour = DARK
        self._hz = REST

    def play(self, show: Show, elapsed_s: float, forever: bool = False) -> float:
        """Show this moment, and return the seconds until the next change."""
        # Rounded, so that a wait that ends on a beat is never found just short of it.
        ms, round_ms = round(elapsed_s * 1000), sum(show.rhythm)
        beat, beat_left = _find(show.rhythm, ms % round_ms if forever or ms < round_ms * show.repeat else ms)
        note, note_left = _find((length for _, length in show.tone), ms)
        self.shine(show.colour if beat is not None and beat % 2 == 0 else DARK)
        self.sound(REST if note is None else show.tone[note][0])
        return min(beat_left, note_left) / 1000

    def shine(self, colour: str) -> None:
        if colour != self._colour:
            levels = bytes.fromhex(colour[1:])
            for index, leg in enumerate(self._legs):
                leg(levels[index])
        self._colour = colour

    def sound(self, hz: int) -> None:
        if self._buzzer is not None and hz != self._hz:
            self._buzzer(hz)
        self._hz = hz


def _find(lengths: Iterable[int], ms: int) -> tuple[int | None, float]:
    """Return which of these spans a moment falls in, and how much of it is left."""
    for index, length in enumerate(lengths):
        if ms < length:
            return index, length - ms
        ms -= length
    return None, math.inf
