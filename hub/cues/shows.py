"""Sending a cue's light show to its nodes, one after another."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from props.gamefile.cues import Light
from props.signals import SHORTEST_MS, Show

# The gateway's thread sends these between taps, so it is never given many at once.
MOST_A_TURN = 25
# A new show replaces the one that runs, and this one is over at once.
NOTHING = Show("#000000", (0, SHORTEST_MS)).as_json()

Send = Callable[[str, dict[str, Any], str], None]


class Step(NamedTuple):
    """One node's part in a light show."""

    due: float
    node: str
    show: dict[str, Any]


class Shows:
    """The light shows that are travelling over the nodes."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._steps: dict[str, list[Step]] = {}
        """What each cue has still to light."""
        self._lit_until: dict[str, float] = {}

    def begin(self, cue_id: str, light: Light, nodes: Collection[str], now: float) -> None:
        """Start a show. If this cue's last one has not reached all its nodes, it starts over."""
        show = light.show()
        route = enumerate(light.nodes or nodes)
        self._steps[cue_id] = [Step(now + number * light.step_s, node, show) for number, node in route]

    def go_on(self, now: float) -> None:
        """Send the steps that are due, up to `MOST_A_TURN` of them."""
        room = MOST_A_TURN
        for steps in self._steps.values():
            while room and steps and steps[0].due <= now:
                _, node, show = steps.pop(0)
                self._send(node, show, "show")
                self._lit_until[node] = now + Show.parse(show).seconds
                room -= 1

    def end(self, cue_ids: Collection[str]) -> None:
        """Let these cues' shows travel no further. A node that has begun one finishes it."""
        self._steps = {cue_id: steps for cue_id, steps in self._steps.items() if cue_id not in cue_ids}

    def stop(self, now: float) -> None:
        """End every show, also on the nodes that have begun one."""
        for node, until in self._lit_until.items():
            if until > now:
                self._send(node, NOTHING, "show-stop")
        self._steps.clear()
        self._lit_until.clear()
