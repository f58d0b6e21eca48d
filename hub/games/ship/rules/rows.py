"""The rows of Ship's tables."""

from typing import NamedTuple

Die = tuple[int, ...]
"""The faces that one exploding die showed: sixes, then one of 1 to 5."""


class Health(NamedTuple):
    hp: int
    online: bool = False
    last_round: str | None = None


class Visit(NamedTuple):
    """The last badge that was tapped at a station."""

    player: str
    t: float


class Sighting(NamedTuple):
    """The last station at which a player tapped their badge."""

    node: str
    t: float


class Item(NamedTuple):
    name: str
    owner: str
    within: str = "person"
    attack: int = 0
    evade: int = 0
    visible: bool = False
    bag: bool = False
    attributes: str = ""
    receipt: str | None = None
    """While it lies in the safe, the receipt that gets it out."""
    bonus: int = 0
    uses: int | None = None
    at: str | None = None
    """Where it waits to be found. Its `owner` and `within` are then empty."""


class Deposit(NamedTuple):
    player: str
    names: tuple[str, ...]
    t: float
    withdrawn_by: str | None = None
    withdrawn_t: float | None = None
    taken: tuple[str, ...] | None = None
    """The names of the items that were still there at the withdrawal."""


class Purse(NamedTuple):
    gained: int = 0
    """The cents that play has added to the sheet's `money`. It may be negative."""


class Payment(NamedTuple):
    """A line of the money ledger. None stands for staff."""

    payer: str | None
    payee: str | None
    cents: int
    t: float
    note: str = ""


class Diary(NamedTuple):
    size: int = 0
    heard: int = 0
    """How many of the entries the player has acknowledged."""


class DiaryEntry(NamedTuple):
    text: str
    t: float
    is_news: bool


class Confidence(NamedTuple):
    """A secret that staff handed to a player."""

    player: str
    text: str
    t: float


class Departure(NamedTuple):
    name: str
    t: float


class Plot(NamedTuple):
    """A letter from staff, with whom it is for. Its `t` is when it is delivered."""

    sender: str
    text: str
    t: float
    anonymous: bool
    to: tuple[str, ...]
    faction: str | None
    everybody: bool


class Request(NamedTuple):
    player: str
    what: str
    price: float | None
    note: str
    t: float
    status: str = "open"
    answer: str = ""


class Letter(NamedTuple):
    writer: str
    reader: str
    text: str
    t: float
    thread: str
    anonymous: bool
    blind: bool
    """It answers an anonymous letter, so its writer may not learn where it went."""
    held: bool = False
    read: bool = False


class Mailbox(NamedTuple):
    size: int = 0
    unread: int = 0


class Filed(NamedTuple):
    """One place in a mailbox."""

    letter: str


class Block(NamedTuple):
    """A reader's block on one writer, with the threads from which it was made."""

    threads: tuple[str, ...]


class BlockPress(NamedTuple):
    """The last press of a thread's Block button, by which a second press is known to be stale."""

    on: bool
    t: float


class Report(NamedTuple):
    reason: str
    """Each reason that was given, one to a line."""
    t: float


class Move(NamedTuple):
    attack: str | None = None
    weapon: str | None = None
    attack_dice: Die | None = None
    evade_dice: Die | None = None
    attack_mod: int = 0
    evade_mod: int = 0
    rolled: tuple[str, ...] = ()
    """Which of `attack_dice` and `evade_dice` are known to be the hub's."""


class Roll(NamedTuple):
    stat: int
    kit: int
    mod: int
    dice: Die
    by_hub: bool

    @property
    def total(self) -> int:
        return self.stat + self.kit + self.mod + sum(self.dice)


class Part(NamedTuple):
    """One fighter's part in a round."""

    player: str
    target: str | None
    attack: Roll | None
    evade: Roll | None
    damage: int
    disengage: bool


class Round(NamedTuple):
    t: float
    parts: tuple[Part, ...]
    message: str
    bonuses: tuple[int, ...] = ()
    """For each part, how much of its attack's `kit` came from bonuses and not from the weapon."""


class Challenge(NamedTuple):
    to: str
    played: float


class Fight(NamedTuple):
    round: int
    played: float
    """The seconds of play at which this round began."""


class Fighter(NamedTuple):
    fight: str
    engaged: bool = True
    move: Move | None = None


class Notice(NamedTuple):
    """Why a player's last fight or challenge came to an end."""

    text: str
