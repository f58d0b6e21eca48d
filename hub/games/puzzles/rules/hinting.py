"""Hints: a puzzle's next one, one that the game master types, and the team's wish for one."""

from hub.games.puzzles.rules.play import Play, PuzzleId, actions
from hub.games.puzzles.rules.rows import Hinted, Request
from hub.rules.actions import PlayerId, Text
from hub.rules.game import ONLY
from hub.rules.rows import Hint, Moment
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, refuse

LEAST_GAP_S = 30
"""With `hints_on_request`, a wish this soon after a hint goes to the game master. Two phones may ask."""


@actions.add
def hint(game: Play, text: Text, player: PlayerId | None = None) -> Verdict:
    """Give a hint that the game master typed."""
    return _give(game, text, player)


@actions.add
def next_hint(game: Play, puzzle: PuzzleId) -> Verdict:
    """Give a puzzle's first unused hint."""
    if game.phase != "running":
        return NOT_RUNNING
    if (text := unused_hint(game, puzzle)) is None:
        return refuse("no_hint", f"{game.called(puzzle)} has no more hints. Type one.")
    game.hinted.put(puzzle, Hinted(game.hints_used(puzzle) + 1))
    return _give(game, text)


@actions.add
def ask_hint(game: Play) -> Verdict:
    """Ask for a hint, as the team. It costs nothing until one is given."""
    if game.phase != "running":
        return NOT_RUNNING
    if game.setup.hints_on_request and not _was_just_hinted(game) and (puzzle := _most_in_need(game)):
        return next_hint(game, puzzle)
    if not is_asking(game):
        game.alert("hint_wanted", "The team asks for a hint.")
        game.requests.put(ONLY, Request(game.t, f"hint_wanted::{game.t:.3f}"))
    return accept("asked", "The team asks for a hint.")


def unused_hint(game: Play, puzzle: str) -> str | None:
    """Return the hint that `next_hint` would give."""
    hints, used = game.setup.puzzles[puzzle].hints, game.hints_used(puzzle)
    return hints[used] if used < len(hints) else None


def is_asking(game: Play) -> bool:
    """Return whether the team waits for a hint. A game master who dismisses the alert has said no."""
    request = game.requests.get(ONLY)
    return request is not None and request.alert not in game.dismissed and game.phase != "over"


def _give(game: Play, text: str, player: str | None = None) -> Verdict:
    game.hints.put(str(len(game.hints)), Hint(text, player, game.t))
    if game.phase == "running":
        game.tallies.change(ONLY, hints=game.tally.hints + 1)
    if request := game.requests.get(ONLY):
        game.dismissed.put(request.alert, Moment(game.t))
        game.requests.remove(ONLY)
    return accept("hinted", f"A hint: {text}", text=text)


def _was_just_hinted(game: Play) -> bool:
    last = game.hints.get(str(len(game.hints) - 1))
    return last is not None and game.t - last.t < LEAST_GAP_S


def _most_in_need(game: Play) -> str | None:
    """Return the required puzzle with a hint left that has been open longest."""
    setup = game.setup
    stuck = [p for p in setup.puzzles if p in game.open and p in setup.required and unused_hint(game, p)]
    return min(stuck, key=lambda puzzle: game.open[puzzle].opened_s, default=None)
