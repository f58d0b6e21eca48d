"""What players may send: an answer, a wish for a hint, and their own calls for help."""

from math import ceil

from hub.games.puzzles.rules.answering import next_guess
from hub.games.puzzles.rules.play import Play
from hub.rules import shared
from hub.rules.verdict import Input, Verdict, accept
from hub.rules.viewer import ForbiddenError, Viewer


def permit(game: Play, viewer: Viewer, given: Input) -> Input:
    """Return the input if this player may send it now. Raises ForbiddenError if not."""
    if viewer.player and (given["do"] == "ask_hint" or shared.is_own_safety(viewer, given)):
        return given
    if viewer.player and given["do"] == "answer":
        puzzle = given["puzzle"].lower()
        if game.setup.puzzles[puzzle].kind != "code":
            raise ForbiddenError("There is no code to type for that.")
        if (allowed := next_guess(game, puzzle)) is not None and game.t < allowed:
            raise ForbiddenError(f"Too many wrong answers. Try again in {ceil(allowed - game.t)} s.")
        return given
    raise ForbiddenError("Only the game master may do that.")


def verdict_for(verdict: Verdict) -> Verdict:
    """Return a verdict as a player reads it. The game master's wording names other puzzles."""
    if verdict.code in ("solved", "won"):
        return accept(verdict.code, "That is right!")
    if verdict.code == "asked":
        return accept("asked", "The game master knows that you would like a hint.")
    return verdict
