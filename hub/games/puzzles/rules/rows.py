"""The rows of a Puzzles round. A field that ends in `_s` is in seconds of play."""

from typing import Literal, NamedTuple


class Opened(NamedTuple):
    opened_s: float


class Solved(NamedTuple):
    solved_s: float
    opened_s: float | None
    """None if the game master solved it before it opened."""
    by_hand: bool
    t: float = 0


class Progress(NamedTuple):
    steps: int = 0
    """How far a sequence has come."""
    found: tuple[str, ...] = ()
    """The props that a collection has."""


class Lapse(NamedTuple):
    """A timed sequence that has begun."""

    last_s: float


class Hinted(NamedTuple):
    used: int


class Effort(NamedTuple):
    wrong: int = 0
    guessed: tuple[float, ...] = ()
    """The `t` of the latest wrong answers."""


class Holding(NamedTuple):
    things: tuple[str, ...]


class Contact(NamedTuple):
    open: bool


class Tally(NamedTuple):
    team: str = ""
    practice: bool = False
    hints: int = 0
    added_s: float = 0
    past_limit: bool = False
    result: Literal["won", "lost"] | None = None


class Request(NamedTuple):
    """The team's wish for a hint, until it gets one."""

    t: float
    alert: str
