"""What a simulated node's LED shows just now."""

import threading
import time
from typing import NamedTuple

from props.signals import FLASHES, LIGHTS

# A page looks only a few times a second, and a cue's own colour and length are not known here.
SHORTEST_FLASH_S = 1.0


class Glow(NamedTuple):
    name: str
    colour: str
    flashing: bool


CUE = Glow("a cue", "#ffffff", True)


class Led:
    def __init__(self) -> None:
        self.heard_the_hub = threading.Event()
        self._light = Glow("no-hub", LIGHTS["no-hub"].colour, False)
        self._flash = self._light, 0.0

    def signal(self, kind: str, name: str) -> None:
        if kind == "light":
            self._light = Glow(name, LIGHTS[name].colour, False)
            if name != "no-hub":
                self.heard_the_hub.set()
            return
        show = FLASHES.get(name)
        glow = Glow(name, show.colour, True) if show else CUE
        self._flash = glow, time.monotonic() + max(SHORTEST_FLASH_S, show.seconds if show else 0)

    @property
    def glow(self) -> Glow:
        flash, until = self._flash
        return flash if time.monotonic() < until else self._light
