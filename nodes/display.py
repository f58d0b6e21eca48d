"""Which signal has the LED and the buzzer: a tap's flash, else a light show, else the standing light."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from firmware.beacon import Beacon
from props.signals import Show

HELP = "help"

OnSignal = Callable[[str, str], None]


@dataclass(frozen=True)
class _Playing:
    name: str
    show: Show
    since: float

    @property
    def until(self) -> float:
        return self.since + self.show.seconds


class Display:
    """`on_signal` hears "light" or "flash" and the name as each begins, and "relay" with "on" or "off"."""

    def __init__(
        self,
        beacon: Beacon | None = None,
        on_signal: OnSignal | None = None,
        relay: Callable[[bool], None] | None = None,
    ) -> None:
        self._relay = relay
        self._relay_is_on = False
        self._beacon = beacon
        self._on_signal = on_signal or (lambda kind, name: None)
        self._light: _Playing | None = None
        self._cue: _Playing | None = None
        self._flash: _Playing | None = None

    def light(self, name: str, show: Show, now: float) -> None:
        if self._light and (self._light.name, self._light.show) == (name, show):
            return
        self._light = _Playing(name, show, now)
        if name == HELP:
            self._cue = self._flash = None
        self._on_signal("light", name)

    def flash(self, name: str, show: Show, now: float) -> None:
        self._flash = _Playing(name, show, now)
        self._on_signal("flash", name)

    def cue(self, name: str, show: Show, now: float) -> None:
        if not (self._light and self._light.name == HELP):
            self._cue = _Playing(name, show, now)
            self._on_signal("flash", name)

    def switch_relay(self, on: bool) -> None:
        if on != self._relay_is_on:
            self._relay_is_on = on
            if self._relay is not None:
                self._relay(on)
            self._on_signal("relay", "on" if on else "off")

    def draw(self, now: float) -> float:
        """Set the LED and the buzzer, and return the time at which they next change."""
        if self._beacon is None or self._light is None:
            return math.inf
        for playing in (self._flash, self._cue):
            if playing and now < playing.until:
                return min(playing.until, now + self._beacon.play(playing.show, now - playing.since))
        light, ended = self._light, max(each.until if each else 0 for each in (self._flash, self._cue))
        if ended > light.since and light.name != HELP:
            # The light comes back on its first beat, to be seen at once. The flash has made the sound.
            light = _Playing(light.name, Show(light.show.colour, light.show.rhythm), ended)
        return now + self._beacon.play(light.show, now - light.since, forever=True)
