"""What a game brings so that it can be rehearsed."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, NamedTuple

from hub.rules.spec import spec_of
from props.errors import InvalidInputError
from props.gamefile import Source


class Rehearsal(NamedTuple):
    play: Callable[[Any, int, int, int | None], Generator[Any, None, None]]
    """Given the game file, how many games, a seed and the most cores to use, yields each game's outcome."""
    report: Callable[[Any, int, Sequence[Any]], dict[str, Any]]
    """Given the game file, the seed and the outcomes, returns the report as JSON."""
    lines: Callable[[dict[str, Any]], Iterable[str]]
    """The report as plain text."""
    passed: Callable[[dict[str, Any]], bool] = lambda _report: True
    """Whether the report shows a game that can be played. If not, `pfahler rehearse` exits with 1."""


def rehearsal_of(source: Source) -> Rehearsal:
    """Return the game's rehearsal. Raises InvalidInputError, which points to the demo, if it has none."""
    rules = source.game.rules
    rehearsal: Rehearsal | None = spec_of(rules).part("rehearsal")
    if rehearsal is None:
        raise InvalidInputError(
            f'{source.name}: rules: a game of "{rules}" cannot be rehearsed, as it has no result to count. '
            f"To see it played: pfahler demo --rules {rules}"
        )
    return rehearsal
