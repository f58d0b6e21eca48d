"""The state as each viewer gets it, from the API, in a stream and on a page alike."""

from typing import Any

from hub.context import Hub
from hub.rules.game import Game
from hub.rules.lights import light
from hub.rules.telling import tell
from hub.rules.viewer import Viewer


def view_of(hub: Hub, game: Game[Any], viewer: Viewer, whole: bool = False) -> dict[str, Any]:
    """`game` is a snapshot. What only the hub knows, about nodes, is added for those who run the night."""
    view = game.view(viewer) if viewer.role != "gm" else game.state() if whole else game.live_state()
    view["round"] = hub.referee.round
    view["viewer"] = viewer._asdict()
    if viewer.role not in ("gm", "host"):
        return view
    sees_all = game.sees_all(viewer)
    roster = hub.gateway.roster
    view["nodes"] = {node: _node(hub, game, node, sees_all) for node in game.setup.nodes}
    view["strangers"] = {
        node: roster.describe(node) for node in roster.heard_of() if node not in game.setup.nodes
    }
    notices = [n for n in hub.notices.standing() if sees_all or n["code"] != "shown_but_refused"]
    view["alerts"] = [*view["alerts"], *notices]
    with hub.referee.lock:
        held = [report for report in hub.referee.held.values() if report.ruling is None]
        last_line = hub.referee.last_line
    if game.phase == "over":
        view["held_count"] = len(held)
    if sees_all:
        view["last_line"] = last_line
        view["held"] = [
            {"id": r.id, "node": r.node, "input": r.input, "heard": r.heard, "told": tell(game, r.input)}
            for r in held
        ]
    return view


def _node(hub: Hub, game: Game[Any], node: str, sees_all: bool) -> dict[str, Any]:
    role, health = game.setup.nodes[node].role, hub.gateway.roster.describe(node)
    if sees_all:
        return {"role": role, "light": light(game, node), **health}
    if game.phase == "running":
        # These move with each tap, and would show a host where somebody is.
        for telltale in ("silent_s", "outbox", "rtt_ms"):
            health.pop(telltale, None)
    return {"role": role, **health}
