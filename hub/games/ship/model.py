"""Ship's file: the calendar, the passengers and what they bring aboard."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Annotated, ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    StrictBool,
    StrictInt,
)

from hub.games.ship.character import Level, Passenger, Stat, Visibility
from props.errors import quoted, suggestion
from props.gamefile.base import GameFile, Node, spoken
from props.gamefile.fields import (
    ANY_CASE,
    ONE_OR_MORE,
    Declared,
    Document,
    Id,
    Name,
    PlayerId,
    Problem,
    Table,
    Text,
)
from props.gamefile.hours import Span
from props.gamefile.zones import zone_named

__all__ = [
    "CONTAINERS",
    "ENVELOPE_LABELS",
    "Item",
    "Passenger",
    "Uses",
    "Voyage",
    "is_reserved",
    "read_moment",
]

CONTAINERS = ("person", "room", "safe")
ENVELOPE_LABELS = {"person": "On Person", "room": "In Room"}
_MADE_IN_PLAY = re.compile(r"(item|receipt|letter)-[0-9]+")


def is_reserved(item_id: str) -> bool:
    """Return whether the hub uses this id itself, so that a game file's item may not."""
    return item_id in CONTAINERS or _MADE_IN_PLAY.fullmatch(item_id) is not None


def read_moment(value: object) -> datetime:
    """Read a date with a time, from TOML or from text. Raises ValueError for anything else."""
    if isinstance(value, str) and ":" in value:
        with suppress(ValueError):
            value = datetime.fromisoformat(value.strip())
    if not isinstance(value, datetime) or not 1800 <= value.year <= 2999:
        raise ValueError("this is not a date with a time. Write it like 2027-06-04T18:00:00.")
    return value


Hours = Annotated[
    tuple[Annotated[Span, PlainValidator(Span.parse), PlainSerializer(str, return_type=str)], ...],
    Field(max_length=500),
    ONE_OR_MORE,
]
Uses = Annotated[StrictInt, Field(ge=1, le=1000)]


class ShipNode(Node):
    role: Annotated[Literal["station"], ANY_CASE] = Field(title="Role", description="A station reads badges.")
    at: Name | None = Field(None, title="Where it stands", description="A note for staff.")


class Item(Table):
    name: Name | None = Field(None, title="Name", description="The front of its card.")
    owner: PlayerId | None = Field(None, title="Owner", description="A thing to be found has none.")
    in_: Annotated[Name, ANY_CASE] = Field(
        "person", alias="in", title="Kept in", description="Write person, room, safe, or a bag."
    )
    at: Name | None = Field(
        None, title="Lies at", description="Where staff hide its card. The first to scan it gets it."
    )
    attack: Stat = Field(0, title="Attack", description="Added to the roll when it is the weapon.")
    evade: Stat = Field(0, title="Evade", description="Added to evade rolls while it is on the person.")
    bonus: Stat = Field(
        0,
        title="Bonus",
        description="Added to every attack roll while it is on the person, besides a weapon.",
    )
    uses: Uses | None = Field(None, title="Uses", description="How often it can be used before it is gone.")
    visible: StrictBool = Field(False, title="Must be shown", description="Everybody sees it on the person.")
    bag: StrictBool = Field(False, title="A bag", description="It holds other items.")
    attributes: Text = Field("", title="Attributes", description="The back of its card.")


class Voyage(GameFile):
    SECTIONS: ClassVar[tuple[str, ...]] = ("players", "items", "nodes", "cues")
    STAND_INS: ClassVar[Document] = {"starts": "2000-01-01T00:00", "timezone": "UTC"}

    rules: Annotated[Literal["ship"], ANY_CASE]
    starts: Annotated[
        datetime, PlainValidator(read_moment), PlainSerializer(datetime.isoformat, return_type=str)
    ] = Field(title="Starts", description="The date and time at which the ship sails.")
    timezone: Annotated[Name, AfterValidator(zone_named)] = Field(
        title="Time zone", description="A name such as America/New_York."
    )
    locked_until_start: StrictBool = Field(
        False, title="Locked until the start", description="Until then players can only read their sheets."
    )
    central_at: Name | None = Field(
        None, title="Where Central is", description="For tickets and phones, such as Room 214."
    )
    central_hours: Hours = Field(
        (), title="Central's hours", description="When the desk is staffed, such as fri 18:00-24:00."
    )
    quiet_hours: Hours = Field(
        (), title="Quiet hours", description="When nobody may fight, such as sat 14:00-15:00."
    )
    nodes: Mapping[Id, ShipNode] = Field({}, title="Stations", description="The nodes that read badges.")
    routine: Mapping[Name, Level] = Field(
        {},
        title="Routine things",
        description="What players obtain unasked, and the resources that it takes.",
    )
    visibility: Visibility = Field(
        Visibility(),
        title="Visibility",
        description="Who reads each field: everybody (public), its player and staff (own), or staff only.",
    )
    players: Mapping[Id, Passenger] = Field({}, title="Passengers", description="The characters.")
    items: Mapping[Id, Item] = Field({}, title="Items", description="What they carry, and what can be found.")

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def local_time(self, t: float) -> datetime:
        """Return the wall clock's time `t` real seconds after the start, even if the clocks change."""
        return datetime.fromtimestamp(self.timestamp(self.starts) + t, self.zone)

    def timestamp(self, moment: datetime) -> float:
        """Return the Unix time of a moment. One with no zone is read on the ship's clock."""
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()

    @cached_property
    def factions(self) -> dict[str, list[str]]:
        """The players of each faction, under its first spelling. Letter case does not matter."""
        spellings: dict[str, str] = {}
        members: dict[str, list[str]] = {}
        for player_id, player in self.players.items():
            if player.faction:
                faction = spellings.setdefault(player.faction.casefold(), player.faction)
                members.setdefault(faction, []).append(player_id)
        return members

    @cached_property
    def public_fields(self) -> dict[str, Document]:
        """For each player, the fields of the character that everybody may read."""
        return {key: self.visibility.readable(player, "public") for key, player in self.players.items()}

    def with_things(self, items: Mapping[str, Item], players: Mapping[str, Passenger]) -> "Voyage":
        """Return a copy with these items and sheets, for printing. They are not checked."""
        keys = {key: getattr(self, key) for key in Voyage.model_fields}
        keys.update(items=items, players=players)
        return Voyage.model_construct(**keys)

    def problems(self, declared: Declared) -> Iterator[Problem]:
        firsts: dict[str, str] = {}
        for what in self.routine:
            if (first := firsts.setdefault(what.casefold(), what)) != what:
                yield ("routine", what), f"{quoted(first)} is the same thing in another case. Delete one."
        for item_id, item in self.items.items():
            if is_reserved(item_id):
                yield (
                    ("items", item_id),
                    f'the hub uses this id itself. Choose another, such as "my-{item_id}".',
                )
            if item_id in self.players:
                yield ("items", item_id), f"players.{item_id} has this id too. Rename one of them."
            yield from ((("items", item_id, key), fault) for key, fault in _placing_faults(item))
            if item.in_ not in CONTAINERS and (fault := self._packing_fault(item, declared)):
                yield ("items", item_id, "in"), fault
        yield from super().problems(declared)

    def _unnamed(self, section: str, thing_id: str) -> str:
        return spoken(thing_id).title() if section == "nodes" else super()._unnamed(section, thing_id)

    def _packing_fault(self, item: Item, declared: Declared) -> str | None:
        elsewhere = 'Put it in "person" or "room".'
        if item.in_ not in declared["items"]:
            bags = [bag_id for bag_id, bag in self.items.items() if bag.bag]
            return f"there is no bag {quoted(item.in_)}. {suggestion(item.in_, [*CONTAINERS, *bags])}"
        if (bag := self.items.get(item.in_)) is None:
            return None
        if not bag.bag:
            return f'"{item.in_}" is not a bag. Give it bag = true, or put this somewhere else.'
        if item.bag:
            return f"a bag cannot go in a bag. {elsewhere}"
        if item.visible:
            return f"what must be shown cannot go in a bag. {elsewhere}"
        if bag.owner != item.owner:
            owner = quoted(bag.owner) if bag.owner else "nobody"
            return f'"{item.in_}" belongs to {owner}, and so does all that is in it. {elsewhere}'
        return None


def _placing_faults(item: Item) -> Iterator[tuple[str, str]]:
    if item.at and item.owner:
        yield "at", "an item with an owner is not lying about. Delete at, or delete owner."
    elif item.at and item.in_ != "person":
        yield "at", "an item that lies somewhere is in no envelope. Delete at, or delete in."
    elif not item.at and not item.owner and item.in_ in ("person", "room"):
        yield "owner", 'this is missing. Name its owner, or say where it can be found: at = "The saloon".'
