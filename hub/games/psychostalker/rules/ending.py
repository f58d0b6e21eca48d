"""How a chase is won."""

from collections.abc import Iterable
from typing import Literal

from hub.games.psychostalker.rules.night import Night
from hub.games.psychostalker.rules.rows import Result
from hub.rules.game import ONLY
from hub.rules.tables import Change


def win(game: Night, winner: Literal["victims", "stalker"], winners: Iterable[str]) -> None:
    game.results.put(ONLY, Result(winner, tuple(sorted(winners))))
    game.enter("over")


def look_for_the_end(game: Night) -> None:
    if game.phase != "running" or not any(_may_end_it(game, change) for change in game.trail):
        return
    if game.victims_left():
        return
    escaped = [player for player, person in game.people.items() if person.escaped]
    if escaped and not game.setup.extended:
        win(game, "victims", escaped)
    else:
        win(game, "stalker", [game.stalker])


def outcome(game: Night) -> str:
    if (result := game.results.get(ONLY)) is None:
        return "The game is over, with no winner."
    names = ", ".join(map(game.who, result.winners))
    if result.winner == "stalker":
        return f"The stalker wins: {names}."
    if game.setup.extended:
        return f"The stalker is slain, and the living victims win: {names}."
    return f"The victims who escaped win: {names}."


def _may_end_it(game: Night, change: Change) -> bool:
    """Most inputs cannot, and so need no count of the victims."""
    if change.table == game.people.name and change.old and change.new:
        return bool(change.old.role != change.new.role or change.old.escaped != change.new.escaped)
    return change.table in (game.phases.name, game.edits.name)
