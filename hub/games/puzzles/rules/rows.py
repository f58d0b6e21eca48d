"""The rows of a Puzzles round. A field that ends in `_s` is in seconds of play."""

from typing import Literal, NamedTuple


class Opened(NamedTuple):
    """A puzzle that is open."""

    opened_s: float


class Solved(NamedTuple):
    """A puzzle that is solved."""

    solved_s: float
    opened_s: float | None
    """None if the game master solved it before it opened."""
    by_hand: bool
    t: float = 0


class Progress(NamedTuple):
    """How far a sequence or a collection has come."""

    steps: int = 0
    """How far a sequence has come."""
    found: tuple[str, ...] = ()
    """The props that a collection has."""


class Lapse(NamedTuple):
    """A timed sequence that has begun."""

    last_s: float


class Hinted(NamedTuple):
    """How many of a puzzle's hints have been given."""

    used: int


class Effort(NamedTuple):
    """The wrong tries at a puzzle."""

    wrong: int = 0
    guessed: tuple[float, ...] = ()
    """The `t` of the latest wrong answers."""


class Holding(NamedTuple):
    """What lies on a node's reader."""

    things: tuple[str, ...]


class Contact(NamedTuple):
    """How a node's switch stands."""

    open: bool


class Tally(NamedTuple):
    """What is kept for the round as a whole."""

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
