"""Typed answers, and how often a team may guess."""

from typing import Annotated

from pydantic import Field

from hub.games.puzzles.model import plain_answer
from hub.games.puzzles.rules.play import Play, PuzzleId, actions
from hub.games.puzzles.rules.solving import solve_all, verdict_on
from hub.rules.verdict import NOT_RUNNING, Verdict, refuse
from props.errors import quoted

GUESSES = 5
GUESSING_S = 60


@actions.add
def answer(game: Play, puzzle: PuzzleId, text: Annotated[str, Field(max_length=1000)]) -> Verdict:
    """Try a typed answer on an open code puzzle."""
    if game.phase != "running":
        return NOT_RUNNING
    if puzzle not in game.open:
        return refuse("not_open", "That puzzle is not open.")
    if plain_answer(text) in map(plain_answer, game.setup.puzzles[puzzle].answers):
        return verdict_on(game, solve_all(game, [puzzle]))
    effort = game.effort(puzzle)
    guessed = (*effort.guessed, game.t)[-GUESSES:]
    game.efforts.put(puzzle, effort._replace(wrong=effort.wrong + 1, guessed=guessed))
    return refuse("wrong", f"{quoted(text)} is not the answer.")


def next_guess(game: Play, puzzle: str) -> float | None:
    """Return the `t` from which players may answer again, or None if they have guesses to spare.

    The count is the puzzle's and is in the journal, so neither more phones nor a restart buys a guess.
    """
    guessed = game.effort(puzzle).guessed
    return guessed[0] + GUESSING_S if len(guessed) == GUESSES else None
