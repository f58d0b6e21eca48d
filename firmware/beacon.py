"""Plays a show on an RGB LED and a buzzer. It keeps no time: it is told how far the show has got."""

import math
from collections.abc import Iterable
from typing import Any

from props.signals import COLOURS, REST, Show

DARK = COLOURS["dark"]


class Beacon:
    """`led` is gpiozero's RGBLED. `buzzer` is its Buzzer, or a PWMOutputDevice for a passive one."""

    def __init__(self, led: Any | None, buzzer: Any | None) -> None:
        self._led = led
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
        if self._led is not None and colour != self._colour:
            self._led.value = tuple(level / 255 for level in bytes.fromhex(colour[1:]))
        self._colour = colour

    def sound(self, hz: int) -> None:
        if self._buzzer is not None and hz != self._hz:
            if hz == REST:
                self._buzzer.off()
            elif hasattr(self._buzzer, "frequency"):
                self._buzzer.frequency = hz
                self._buzzer.value = 0.5
            else:
                self._buzzer.on()
        self._hz = hz


def _find(lengths: Iterable[int], ms: int) -> tuple[int | None, float]:
    """Which of these spans a moment falls in, and how much of it is left."""
    for index, length in enumerate(lengths):
        if ms < length:
            return index, length - ms
        ms -= length
    return None, math.inf
