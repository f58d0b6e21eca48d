"""What each node's light shows."""

from collections.abc import Iterable
from typing import Any

from hub.rules.game import ONLY, Game
from hub.rules.tables import Change


def light(game: Game[Any], node: str) -> str:
    phase = game.phases[ONLY]
    # A game that is resumed before the all-clear needs its lights back; the pages go on sounding.
    if any(phase.name != "running" or call.t >= phase.since for call in game.calls.values()):
        return "help"
    if phase.name == "setup" or node not in game.setup.nodes:
        return "idle"
    return game.running_light(node) if phase.name == "running" else phase.name


def relit(game: Game[Any], changes: Iterable[Change]) -> set[str] | None:
    """The nodes whose state these changes can alter, or None for all."""
    everywhere = (game.phases.name, game.calls.name, game.edits.name)
    nodes: set[str] = set()
    for change in changes:
        if change.table in everywhere:
            return None
        nodes.update(game.nodes_showing(change))
    return nodes
