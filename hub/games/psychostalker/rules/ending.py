"""How a chase is won."""

from collections.abc import Iterable
from typing import Literal

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.rows import Result
from hub.rules.game import ONLY
from hub.rules.tables import Change


def win(game: ChaseRound, winner: Literal["victims", "stalker"], winners: Iterable[str]) -> None:
    game.results.put(ONLY, Result(winner, tuple(sorted(winners))))
    game.enter("over")


def look_for_the_end(game: ChaseRound) -> None:
    if game.phase != "running" or not any(_may_end_it(game, change) for change in game.trail):
        return
    if not game.victims_left():
        _judge(game)
    elif game.time_limit is not None and game.played >= game.time_limit:
        # An edit has set a limit that is already past.
        _judge(game, timed_out=True)


def call_time(game: ChaseRound, limit: float) -> None:
    """End the round at the moment at which its time ran out, however much later that is noticed."""
    ended = game.time_at(limit)
    _judge(game, timed_out=True)
    game.phases.change(ONLY, since=ended, played=limit)


def _judge(game: ChaseRound, timed_out: bool = False) -> None:
    escaped = [player for player, person in game.people.items() if person.escaped]
    if escaped and not game.setup.extended:
        win(game, "victims", escaped)
    else:
        win(game, "stalker", game.stalkers_left())
    game.results.change(ONLY, timed_out=timed_out)


def outcome(game: ChaseRound) -> str:
    """Return who won and how, in a sentence or two."""
    if (result := game.results.get(ONLY)) is None:
        return "The game is over, with no winner."
    names, several = ", ".join(map(game.who, result.winners)), game.has_several_stalkers
    if result.winner == "stalker":
        won = "The stalkers win" if several else "The stalker wins"
    elif game.setup.extended:
        won = f"The {'stalkers are' if several else 'stalker is'} slain, and the living victims win"
    else:
        won = "The victims who escaped win"
    return f"{'Time is up. ' * result.timed_out}{won}: {names}."


def _may_end_it(game: ChaseRound, change: Change) -> bool:
    """Return whether this change can end the round. Most cannot, which saves counting the victims."""
    if change.table == game.people.name and change.old and change.new:
        return bool(change.old.role != change.new.role or change.old.escaped != change.new.escaped)
    return change.table in (game.phases.name, game.edits.name)
