"""The rows of a chase. A `since` or `fell` is on the play clock; any other time is the game's `t`."""

from typing import Literal, NamedTuple

Role = Literal["victim", "zombie", "stalker", "gone"]
Side = Literal["near", "far"]
Blow = Literal["kill", "hit", "touch"]


class Person(NamedTuple):
    role: Role
    at: str
    floor: int | None = None
    """The floor that they were last on, which still counts while they are on the stairs."""
    holds: tuple[str, ...] = ()
    escaped: bool = False
    left_by: str | None = None
    seen: float | None = None
    died: float | None = None


class Spot(NamedTuple):
    """Where a prop is: at a place, on a door or with a player, or none of these until it is placed."""

    at: str | None = None
    on: str | None = None
    holder: str | None = None
    since: float | None = None
    """When it was taken, or attached."""
    barred_to: str | None = None
    fell: float | None = None
    """When its last bearer died."""
    moved: float | None = None

    def put(self, at: str | None = None, on: str | None = None) -> "Spot":
        """Return this spot moved to a new place. Whoever died holding the prop is still barred from it."""
        return Spot(at, on, barred_to=self.barred_to, fell=self.fell)


class Doorway(NamedTuple):
    lock: str | None = None
    key: str | None = None
    open: bool = False

    @property
    def locked(self) -> bool:
        return self.lock is not None and self.key is None

    @property
    def ajar(self) -> bool:
        return self.open and self.locked


class Timer(NamedTuple):
    since: float


class Retreat(NamedTuple):
    since: float
    floor: int | None


class Question(NamedTuple):
    prop: str
    since: float


class Result(NamedTuple):
    winner: Literal["victims", "stalker"]
    winners: tuple[str, ...]
    timed_out: bool = False


class Claim(NamedTuple):
    blow: Blow
    victim: str
    prop: str | None
    at: str | None
    t: float
    stalker: str | None = None
    """Named only in a game with several."""


class Denial(NamedTuple):
    """A player's last claim, which somebody else denied."""

    message: str
    t: float


class Reading(NamedTuple):
    player: str
    clue: str
    text: str
    t: float


class Sighting(NamedTuple):
    """A door as one player found it."""

    player: str
    door: str
    make: str | None
    locked: bool
    t: float


class Foul(NamedTuple):
    player: str
    rule: str
    t: float
