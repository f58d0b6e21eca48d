"""What each node's light shows."""

from collections.abc import Iterable
from typing import Any

from hub.rules.game import ONLY, Game
from hub.rules.tables import Change
from props.errors import PfahlerError, quoted, suggestion
from props.signals import LIGHTS


class UnknownLightError(PfahlerError):
    """A game's `running_light` has named a light that `props.signals` does not have."""


def light(game: Game[Any], node: str) -> str:
    """Return the name of a node's standing light. Raises UnknownLightError."""
    phase = game.phases[ONLY]
    # A game that is resumed before the all-clear needs its lights back; the pages go on sounding.
    if any(phase.name != "running" or call.t >= phase.since for call in game.calls.values()):
        return "help"
    if phase.name == "setup" or node not in game.setup.nodes:
        return "idle"
    if phase.name != "running":
        return phase.name
    if (name := game.running_light(node)) not in LIGHTS:
        raise UnknownLightError(
            f"The rules give {quoted(node)} the light {quoted(name)}, and there is none of that name. "
            f"{suggestion(str(name), LIGHTS)}"
        )
    return name


def relit(game: Game[Any], changes: Iterable[Change]) -> set[str] | None:
    """Return the nodes whose state these changes can alter, or None for all."""
    everywhere = (game.phases.name, game.calls.name, game.edits.name)
    nodes: set[str] = set()
    for change in changes:
        if change.table in everywhere:
            return None
        nodes.update(game.nodes_showing(change))
    return nodes
