"""The rows that every game keeps."""

from typing import Any, NamedTuple


class Phase(NamedTuple):
    name: str
    since: float
    played: float
    """Seconds of play before this phase."""
    confirmed: bool = False


class Edit(NamedTuple):
    patch: dict[str, Any]


class Alert(NamedTuple):
    code: str
    message: str
    t: float


class Moment(NamedTuple):
    t: float


class Hint(NamedTuple):
    text: str
    player: str | None
    t: float


class Enrolling(NamedTuple):
    thing: str | None
    """With none, each tap goes to the next thing that has no tag."""
    node: str | None
    replace: bool
    after: str | None
    instead_of: int | None = None
    """The number of the tag of `thing` that the new tag takes the place of."""
