"""The state as each viewer gets it, from the API, in a stream and on a page alike."""

from typing import Any, Literal

from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.live import Referee
from hub.rules.game import Game
from hub.rules.lights import light
from hub.rules.telling import tell
from hub.rules.viewer import Viewer

Length = Literal["whole", "live", "brief"]
"""For /api/state, for a program's stream, and for a page or its stream."""


class Views:
    def __init__(self, referee: Referee, notices: Notices, gateway: Gateway) -> None:
        self.referee = referee
        self._notices = notices
        self._gateway = gateway

    @property
    def staff_version(self) -> tuple[int, int]:
        """Changes with what only the staff see: the hub's own alerts, and the nodes."""
        return self._notices.version, self._gateway.roster.version

    def of(self, game: Game[Any], viewer: Viewer, length: Length = "brief") -> dict[str, Any]:
        """Return a viewer's state of a snapshot. The staff also get what only the hub knows, about nodes."""
        if length == "brief":
            view = game.brief_view(viewer)
        elif viewer.role == "gm":
            view = game.state() if length == "whole" else game.live_state()
        else:
            view = game.view(viewer)
        view["round"] = self.referee.round
        view["viewer"] = viewer._asdict()
        if viewer.role not in ("gm", "host"):
            return view
        sees_all = game.sees_all(viewer)
        presence = self._gateway.roster
        view["nodes"] = {node: self._node(game, node, sees_all) for node in game.setup.nodes}
        view["strangers"] = {
            node: presence.describe(node) for node in presence.heard_of() if node not in game.setup.nodes
        }
        notices = [n for n in self._notices.standing() if sees_all or n["code"] != "shown_but_refused"]
        view["alerts"] = [*view["alerts"], *notices]
        held = [report for report in self.referee.held.values() if report.ruling is None]
        if game.phase == "over":
            view["held_count"] = len(held)
        if sees_all:
            view["last_line"] = self.referee.last_line
            view["held"] = [
                {"id": r.id, "node": r.node, "input": r.input, "heard": r.heard, "told": tell(game, r.input)}
                for r in held
            ]
        return view

    def _node(self, game: Game[Any], node: str, sees_all: bool) -> dict[str, Any]:
        role, health = game.setup.nodes[node].role, self._gateway.roster.describe(node)
        if sees_all:
            return {"role": role, "light": light(game, node), **health}
        if game.phase == "running":
            # These move with each tap, and would show a host where somebody is.
            for telltale in ("silent_s", "outbox", "rtt_ms"):
                health.pop(telltale, None)
        return {"role": role, **health}
