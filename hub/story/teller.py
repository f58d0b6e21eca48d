"""How a round is told afterwards, and the plain timeline of a game that brings no story of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hub.rules.game import Game
from hub.rules.spec import spec_of
from hub.storage.store import Journal


@dataclass(frozen=True, kw_only=True)
class Storyteller:
    """A game's story: on the hub's page, and saved as one HTML file."""

    tell: Callable[[Journal], Any]
    """Reads a round's journal. What it returns is the template's `story`."""
    template: str
    """It is given `story`, `round`, `setup` and, on the hub's page, `downloads`."""
    context: Callable[[Any], Mapping[str, Any]] = lambda _setup: {}
    """Given the round's set-up, returns whatever else the template needs."""
    styles: Sequence[str] = ()
    """Files in the game's static folder."""
    scripts: Sequence[str] = ()
    """Modules in the game's static folder. Each may import those before it, and the last is run."""


class Happening(NamedTuple):
    t: float
    text: str


def _timeline(journal: Journal) -> list[Happening]:
    accepted = (entry for entry in journal.entries() if entry.verdict.ok and not entry.void)
    return [Happening(it.t, it.verdict.message) for it in sorted(accepted, key=lambda it: it.order)]


PLAIN = Storyteller(tell=_timeline, template="story/timeline.html")


def storyteller_of(game: Game[Any]) -> Storyteller:
    """Return the game's own storyteller, or the plain one."""
    return spec_of(game.file.rules).part("story") or PLAIN
