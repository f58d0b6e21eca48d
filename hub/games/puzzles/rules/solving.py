"""Solving a puzzle, opening those that follow it, and winning."""

from collections import deque
from collections.abc import Iterable, Sequence

from hub.games.puzzles.model import Puzzle
from hub.games.puzzles.rules.play import Play
from hub.games.puzzles.rules.rows import Contact, Opened, Solved
from hub.rules.game import ONLY
from hub.rules.telling import clock
from hub.rules.verdict import Verdict, accept

MOST_NAMED = 4


def stands_solved(game: Play, puzzle: Puzzle) -> bool:
    """Return whether a `place` or `switches` puzzle is met by how things stand.

    It is False for other kinds.
    """
    if puzzle.kind == "place":
        return all(prop in game.lying_on(node) for node, props in puzzle.put.items() for prop in props)
    if puzzle.kind == "switches":
        return all(game.contacts.get(node) == Contact(is_open) for node, is_open in puzzle.open.items())
    return False


def look_at(game: Play, puzzles: Iterable[str]) -> list[str]:
    """Solve those of these puzzles that are open and stand solved. Returns all that this solved."""
    if game.phase != "running":
        return []
    listed = game.setup.puzzles
    return solve_all(game, [p for p in puzzles if p in game.open and stands_solved(game, listed[p])])


def solve_all(game: Play, puzzles: Sequence[str], by_hand: bool = False) -> list[str]:
    """Solve these, and any that they open which already stand solved. Returns them all, in order."""
    setup, solved = game.setup, []
    waiting = deque((puzzle, by_hand) for puzzle in puzzles)
    while waiting:
        puzzle, is_override = waiting.popleft()
        opened = game.open.get(puzzle)
        game.solved.put(puzzle, Solved(game.played, opened.opened_s if opened else None, is_override, game.t))
        game.open.remove(puzzle)
        game.lapses.remove(puzzle)
        solved.append(puzzle)
        for follower in setup.followers.get(puzzle, ()):
            if open_if_due(game, follower) and stands_solved(game, setup.puzzles[follower]):
                waiting.append((follower, False))
    if solved:
        win_if_done(game)
    return solved


def open_if_due(game: Play, puzzle: str) -> bool:
    """Open a waiting puzzle whose `after` are all solved. Returns whether it did."""
    if game.state_of(puzzle) != "waiting" or not is_due(game, puzzle):
        return False
    game.open.put(puzzle, Opened(game.played))
    return True


def is_due(game: Play, puzzle: str) -> bool:
    """Return whether all of a puzzle's `after` are solved."""
    return all(first in game.solved for first in game.setup.puzzles[puzzle].after)


def win_if_done(game: Play) -> None:
    """End the round with a win if every required puzzle is solved."""
    required = game.setup.required
    if 0 < len(required) <= len(game.solved) and all(puzzle in game.solved for puzzle in required):
        game.tallies.change(ONLY, result="won")
        game.enter("over")


def news_of(game: Play, solved: Sequence[str]) -> str:
    """Return a sentence or two about these newly solved puzzles."""
    names = [game.called(puzzle) for puzzle in solved[:MOST_NAMED]]
    if rest := len(solved) - len(names):
        names.append(f"{rest} more")
    news = f"{names[0]} is" if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]} are"
    return f"{news} solved." + (f" The team wins in {clock(game.played)}." if game.tally.result else "")


def verdict_on(game: Play, solved: list[str]) -> Verdict:
    """Return `won` or `solved`, for an input that solved these puzzles."""
    if game.tally.result == "won":
        return accept("won", news_of(game, solved), solved=solved)
    return accept("solved", news_of(game, solved), solved=solved)
