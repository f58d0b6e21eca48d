"""Ship's file: the calendar, the passengers and what they bring aboard."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Annotated, ClassVar, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    StrictBool,
    StrictInt,
)

from props.errors import quoted, suggestion
from props.gamefile.base import GameFile, Node, Player, spoken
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

CONTAINERS = ("person", "room", "safe")
_MADE_IN_PLAY = re.compile(r"(item|receipt|letter)-[0-9]+")


def _moment(value: object) -> datetime:
    if isinstance(value, str) and ":" in value:
        with suppress(ValueError):
            value = datetime.fromisoformat(value.strip())
    if not isinstance(value, datetime) or not 1800 <= value.year <= 2999:
        raise ValueError("this is not a date with a time. Write it like 2027-06-04T18:00:00.")
    return value


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}


def _timezone(name: str) -> str:
    typed = name.lower().replace(" ", "_")
    if typed in _zones():
        return _zones()[typed]
    near = [zone for zone in _zones() if zone.endswith(f"/{typed}")] or get_close_matches(typed, _zones(), 1)
    hint = f'Did you mean "{_zones()[near[0]]}"?' if near else 'Write one such as "America/New_York".'
    raise ValueError(f"there is no time zone {quoted(name)}. {hint}")


Hours = Annotated[
    tuple[Annotated[Span, PlainValidator(Span.parse), PlainSerializer(str, return_type=str)], ...],
    Field(max_length=500),
    ONE_OR_MORE,
]
Stat = Annotated[StrictInt, Field(ge=-1000, le=1000)]
Level = Annotated[StrictInt, Field(ge=0, le=1000)]


class ShipNode(Node):
    role: Annotated[Literal["station"], ANY_CASE]
    at: Name | None = None


class Passenger(Player):
    cabin: Annotated[Name, BeforeValidator(_as_text)] | None = None
    attack: Stat = 0
    evade: Stat = 0
    hp: Annotated[StrictInt, Field(ge=1, le=1000)] = 10
    resources: Level = 0


class Item(Table):
    name: Name | None = None
    owner: PlayerId
    in_: Annotated[Name, ANY_CASE] = Field("person", alias="in")
    attack: Stat = 0
    evade: Stat = 0
    visible: StrictBool = False
    bag: StrictBool = False
    attributes: Text = ""


class Voyage(GameFile):
    SECTIONS: ClassVar[tuple[str, ...]] = ("players", "items", "nodes", "cues")
    STAND_INS: ClassVar[Document] = {"starts": "2000-01-01T00:00", "timezone": "UTC"}

    rules: Annotated[Literal["ship"], ANY_CASE]
    starts: Annotated[datetime, PlainValidator(_moment), PlainSerializer(datetime.isoformat, return_type=str)]
    timezone: Annotated[Name, AfterValidator(_timezone)]
    central_hours: Hours = ()
    quiet_hours: Hours = ()
    nodes: Mapping[Id, ShipNode] = {}
    routine: Mapping[Name, Level] = {}
    players: Mapping[Id, Passenger] = {}
    items: Mapping[Id, Item] = {}

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def local_time(self, t: float) -> datetime:
        """What the wall clock shows `t` real seconds after the start, across any change of the clocks."""
        start = self.starts if self.starts.tzinfo else self.starts.replace(tzinfo=self.zone)
        return datetime.fromtimestamp(start.timestamp() + t, self.zone)

    def with_items(self, made: Mapping[str, Item]) -> "Voyage":
        """For printing: the game with items that no file could list, since the hub gave them their ids."""
        keys = {key: getattr(self, key) for key in Voyage.model_fields}
        keys["items"] = {**self.items, **made}
        return Voyage.model_construct(**keys)

    def problems(self, declared: Declared) -> Iterator[Problem]:
        firsts: dict[str, str] = {}
        for what in self.routine:
            if (first := firsts.setdefault(what.casefold(), what)) != what:
                yield ("routine", what), f"{quoted(first)} is the same thing in another case. Delete one."
        for item_id, item in self.items.items():
            if item_id in CONTAINERS or _MADE_IN_PLAY.fullmatch(item_id):
                yield (
                    ("items", item_id),
                    f'the hub uses this id itself. Choose another, such as "my-{item_id}".',
                )
            if item_id in self.players:
                yield ("items", item_id), f"players.{item_id} has this id too. Rename one of them."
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
            return f'"{item.in_}" belongs to {quoted(bag.owner)}, and so does all that is in it. {elsewhere}'
        return None
