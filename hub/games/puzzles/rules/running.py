"""What the game master does: start and resume, override a puzzle, add time, and name the team."""

from typing import Annotated

from pydantic import Field

from hub.games.puzzles.rules.play import Play, PuzzleId, actions
from hub.games.puzzles.rules.solving import look_at, news_of, open_if_due, solve_all, verdict_on, win_if_done
from hub.rules.common import wrong_phase
from hub.rules.game import ONLY
from hub.rules.telling import clock
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, refuse


@actions.add
def start(game: Play) -> Verdict:
    """Start the clock, open the first puzzles, and solve any that already stand solved."""
    if game.phase != "setup":
        return wrong_phase(game)
    game.enter("running")
    for puzzle in game.setup.puzzles:
        open_if_due(game, puzzle)
    return _after_a_look(game, accept("started", "The game begins."))


@actions.add
def resume(game: Play) -> Verdict:
    """Go on after a pause, and solve any open puzzle that came to stand solved in it."""
    if game.phase != "paused":
        return wrong_phase(game)
    game.enter("running")
    return _after_a_look(game, accept("resumed", "The game goes on."))


@actions.add
def solve(game: Play, puzzle: PuzzleId) -> Verdict:
    """Solve a puzzle by the game master's override. The puzzle need not be open."""
    if game.phase != "running":
        return NOT_RUNNING
    if puzzle in game.solved:
        return refuse("already_solved", f"{game.called(puzzle)} is already solved.")
    return verdict_on(game, solve_all(game, [puzzle], by_hand=True))


@actions.add
def add_time(game: Play, seconds: Annotated[float, Field(ge=-1_000_000, le=1_000_000)]) -> Verdict:
    """Move the time limit by so many seconds, either way."""
    if game.phase == "over":
        return wrong_phase(game)
    game.tallies.change(ONLY, added_s=round(game.tally.added_s + seconds, 6))
    return accept("noted", f"{clock(abs(seconds))} is {'taken off' if seconds < 0 else 'added to'} the time.")


@actions.add
def team(game: Play, name: Annotated[str, Field(max_length=60)] = "") -> Verdict:
    """Name the team for the screen and the leaderboard, in any phase. With no name, it has none again."""
    name = " ".join("".join(filter(str.isprintable, name)).split())
    game.tallies.change(ONLY, team=name)
    return accept("noted", f"The team is called {name}." if name else "The team has no name.")


@actions.add
def practice(game: Play, on: bool) -> Verdict:
    """Keep this round out of the figures and off the leaderboard, or put it back."""
    game.tallies.change(ONLY, practice=on)
    return accept("noted", f"This round {'does not count' if on else 'counts'} in the figures.")


def settle(game: Play) -> list[str]:
    """Look at every open puzzle, and for the win. Returns the puzzles that this solved."""
    solved = look_at(game, game.setup.puzzles)
    if game.phase == "running":
        win_if_done(game)
    return solved


def _after_a_look(game: Play, verdict: Verdict) -> Verdict:
    if solved := settle(game):
        return accept(verdict.code, f"{verdict.message} {news_of(game, solved)}", solved=solved)
    return verdict
