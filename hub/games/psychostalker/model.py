"""PsychoStalker's file: the venue, who plays, and where the props begin."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from props.errors import suggestion
from props.gamefile.base import GameFile, Node, Player, Tagged, spoken
from props.gamefile.fields import (
    ANY_CASE,
    ONE_OR_MORE,
    Declared,
    Document,
    DoorId,
    Id,
    Name,
    PlaceId,
    PlayerId,
    Problem,
    Seconds,
    Table,
    Text,
    free_id,
)

PlaceKind = Literal["hall", "room", "stairs", "outside"]
PropKind = Literal["key", "lock", "clue", "weapon", "artifact", "sign"]
Role = Literal["stalker", "victim", "out"]

PRINT_ORDER: tuple[PropKind, ...] = get_args(PropKind)
KINDS_WITH: dict[str, tuple[str, ...]] = {
    "make": ("key", "lock"),
    "on": ("key", "lock"),
    "at": ("key", "lock", "clue", "weapon", "artifact"),
    "text": ("clue",),
    "leads_to": ("clue",),
    "owner": ("sign",),
}


HIGHEST_FLOOR = 200
MOST_STALKERS = 20


def _floors(value: object) -> int | tuple[int, ...]:
    """Return one floor's number, or several in rising order."""
    listed: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not listed or not all(type(floor) is int and abs(floor) <= HIGHEST_FLOOR for floor in listed):
        raise ValueError(
            f"a floor is a whole number from -{HIGHEST_FLOOR} to {HIGHEST_FLOOR}, with no quotes. "
            "Write floor = 2, or floor = [1, 2] for a room with doors on both."
        )
    floors = tuple(sorted(set(listed)))
    return floors if len(floors) > 1 else floors[0]


Coordinate = Annotated[StrictInt, Field(ge=0, le=1000)]
Points = Annotated[StrictInt, Field(ge=-1000, le=1000)]


def sign_id(player: str, taken: Container[str]) -> str:
    """Return the id for a player's new exit sign. Its card may have been printed under that id already."""
    return free_id(f"sign-{player[:54]}", taken)


class Place(Table):
    kind: Annotated[PlaceKind, ANY_CASE] = Field(title="Kind")
    floor: Annotated[int | tuple[int, ...], BeforeValidator(_floors)] | None = Field(
        None, title="Floor", description="Its number. For a room with doors on two floors, both: [1, 2]."
    )
    name: Name | None = Field(None, title="Name", description="As in a sentence: the boiler room.")
    joins: Annotated[tuple[PlaceId, ...], Field(max_length=2000), ONE_OR_MORE] = Field(
        (), title="Open to", description="The places that it leads to with no door between."
    )
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = Field(
        None, title="On the drawing", description="Its left, top, width and height."
    )

    def model_post_init(self, context: Any, /) -> None:
        if self.floor is None and self.kind in ("hall", "room"):
            self._imply("floor", 1)

    @property
    def floors(self) -> tuple[int, ...]:
        """The floors that it is on, the lowest first."""
        return (self.floor,) if isinstance(self.floor, int) else self.floor or ()


class Floor(Table):
    photo: Annotated[StrictStr, Field(pattern=r"^photos/[a-z0-9-]{1,80}\.jpg$")] | None = Field(
        None, title="Photo", description="A picture of the floor's plan, to lie under the drawing."
    )


class Door(Table):
    from_: PlaceId = Field(alias="from", title="From", description="The side on which its lock hangs.")
    to: PlaceId = Field(title="To", description="What a lock keeps people out of. For an exit, the outside.")
    name: Name | None = Field(None, title="Name", description="As in a sentence: the east exit.")
    point: tuple[Coordinate, Coordinate] | None = Field(
        None, title="On the drawing", description="Where it is in the wall."
    )


class Prop(Tagged):
    kind: Annotated[PropKind, ANY_CASE] = Field(title="Kind", description='The wand\'s kind is "artifact".')
    name: Name | None = Field(None, title="Name", description="As in a sentence: the diary page.")
    make: Annotated[Name, ANY_CASE] | None = Field(
        None, title="Make", description="A key opens every lock of its make, such as bronze."
    )
    at: PlaceId | None = Field(None, title="Hidden at", description="Where it lies when a round begins.")
    on: DoorId | None = Field(None, title="Hangs on", description="The door that a lock hangs on.")
    text: Text | None = Field(None, title="Text", description="What a clue says.")
    leads_to: PlaceId | None = Field(
        None,
        title="Leads to",
        description="The hiding place of the wand that this clue is for. It is used only in rounds in which "
        "the wand lies there. Leave it empty for a clue of every round.",
    )
    owner: PlayerId | None = Field(None, title="Owner", description="Whose exit sign it is.")


class ChaseNode(Node):
    role: Annotated[Literal["door", "station", "wand", "glove"], ANY_CASE] = Field(title="Role")
    at: PlaceId | None = Field(None, title="Stands at", description="Where a station stands.")
    wearer: PlayerId | None = Field(
        None, title="Worn by", description="The stalker whose glove it is. Needed only if there are several."
    )


class ChasePlayer(Player):
    role: Annotated[Role, ANY_CASE] = Field(
        title="Role", description='Someone who is "out" sits the round out.'
    )
    host: StrictBool = Field(
        False, title="Host", description="Among several stalkers, the one who plays by the host's sign-in."
    )


class House(Table):
    stalkers: Annotated[StrictInt, Field(ge=1, le=MOST_STALKERS)] = Field(
        1, title="Stalkers", description="How many hunt. Give that many players the stalker's role."
    )
    head_start_s: Seconds = Field(
        0, title="Head start", description="Seconds after the start in which nobody can be killed."
    )
    round_s: Annotated[Seconds, Field(gt=0)] | None = Field(
        None, title="Time limit", description="Seconds of play after which the round is over. Empty for none."
    )
    who_s: Seconds = Field(
        5, title="Time to answer a node", description="Seconds to tap your badge after tapping a prop."
    )
    propped_s: Seconds = Field(
        20, title="A locked door may stand open for", description="Seconds before the game master is told."
    )
    zombie_carry_s: Seconds = Field(
        120, title="A zombie may carry a prop for", description="Seconds before the game master is told."
    )
    retreat_max_s: Seconds = Field(
        120, title="Longest retreat", description="Seconds after which a stalker who was hit hunts again."
    )


class Scores(Table):
    escape: Points = Field(3, title="Escaping", description="Points for getting out, once in a round.")
    kill: Points = Field(1, title="A kill", description="Points for a stalker, for each victim.")
    hit: Points = Field(1, title="A hit", description="Points for a victim whose weapon hits a stalker.")
    wand: Points = Field(5, title="The wand", description="Points for slaying a stalker with the wand.")


class Chase(GameFile):
    SECTIONS: ClassVar[tuple[str, ...]] = ("players", "props", "doors", "places", "nodes", "cues")
    STAND_INS: ClassVar[Document] = {"start": ""}

    rules: Annotated[Literal["psychostalker"], ANY_CASE]
    extended: StrictBool = Field(
        False,
        title="Extended game",
        description="Getting out is not enough: the victims must fetch the wand and slay the stalker.",
    )
    start: PlaceId = Field(title="Start", description="Where everyone begins.")
    house: House = Field(House(), title="House rules")
    scores: Scores = Field(Scores(), title="Points")
    floors: Mapping[Annotated[StrictStr, Field(pattern=r"^-?[0-9]{1,3}$")], Floor] = {}
    places: Mapping[Id, Place] = {}
    doors: Mapping[Id, Door] = {}
    nodes: Mapping[Id, ChaseNode] = {}
    players: Mapping[Id, ChasePlayer] = {}
    props: Mapping[Id, Prop] = {}

    def is_outside(self, place_id: str) -> bool:
        return place_id in self.places and self.places[place_id].kind == "outside"

    def is_exit(self, door_id: str) -> bool:
        return self.is_outside(self.doors[door_id].to)

    def problems(self, declared: Declared) -> Iterator[Problem]:
        yield from self._venue_problems()
        yield from self._node_problems(declared)
        for prop_id, prop in self.props.items():
            yield from _prop_problems(prop_id, prop)
            if prop_id in self.players:
                yield ("props", prop_id), f"players.{prop_id} has this id too. Rename one of them."
            if prop.leads_to in self.places and not self.is_outside(prop.leads_to or ""):
                yield (
                    ("props", prop_id, "leads_to"),
                    f'the wand is hidden outside, and "{prop.leads_to}" is inside. Name an outside place.',
                )
        yield from self._crowding_problems()
        if len(self.props) == len(declared["props"]):
            yield from self._hung_key_problems()
        yield from super().problems(declared)

    def _venue_problems(self) -> Iterator[Problem]:
        if self.is_outside(self.start):
            yield ("start",), f'"{self.start}" is outside, where the stalker may not be. Name a hall.'
        has_floors = any(place.floor not in (None, 1) for place in self.places.values())
        for place_id, place in self.places.items():
            if has_floors and place.floor is not None and "floor" not in place.model_fields_set:
                yield (
                    ("places", place_id, "floor"),
                    f"this is missing. Say which floor the {place.kind} is on.",
                )
        for door_id, door in self.doors.items():
            if door.from_ == door.to:
                yield ("doors", door_id, "to"), "the door leads to where it is. Name the place behind it."
            elif self.is_outside(door.from_) and door.to in self.places and not self.is_outside(door.to):
                yield (
                    ("doors", door_id, "from"),
                    'an exit leads from inside to outside. Swap "from" and "to".',
                )

    def _node_problems(self, declared: Declared) -> Iterator[Problem]:
        for node_id, node in self.nodes.items():
            if node.role == "door" and node_id not in declared["doors"]:
                hint = suggestion(node_id, declared["doors"])
                yield (
                    ("nodes", node_id),
                    f'a door\'s node has its id, and there is no door "{node_id}". {hint}',
                )
            if node.role == "station" and node.at is None:
                yield ("nodes", node_id, "at"), "this is missing. Name the place where the station stands."
            if node.role != "station" and node.at is not None:
                yield ("nodes", node_id, "at"), f"only a station has this, and not a {node.role}. Delete it."
            if node.role != "glove" and node.wearer is not None:
                yield (
                    ("nodes", node_id, "wearer"),
                    f"only a glove has this, and not a {node.role}. Delete it.",
                )

    def _crowding_problems(self) -> Iterator[Problem]:
        firsts: dict[str, str] = {}
        for prop_id, prop in self.props.items():
            if prop.kind in ("lock", "key") and prop.on:
                key, claim, fix = "on", f'the {prop.kind} on "{prop.on}"', "Move one of them."
            elif prop.kind == "sign" and prop.owner:
                key, claim, fix = "owner", f'the exit sign of "{prop.owner}"', "Delete one of them."
            elif prop.kind == "artifact":
                key, claim, fix = "kind", "the wand", "Delete one of them."
            else:
                continue
            if (first := firsts.setdefault(claim, prop_id)) != prop_id:
                yield (
                    ("props", prop_id, key),
                    f"props.{first} is already {claim}, and there is only one. {fix}",
                )

    def _hung_key_problems(self) -> Iterator[Problem]:
        locks = {prop.on: prop for prop in self.props.values() if prop.kind == "lock"}
        for prop_id, key in self.props.items():
            if key.kind != "key" or key.on not in self.doors:
                continue
            if (lock := locks.get(key.on)) is None:
                yield ("props", prop_id, "on"), f'"{key.on}" has no lock. Put the key "at" a place.'
            elif key.make and lock.make and lock.make != key.make:
                yield ("props", prop_id, "on"), f'it does not fit the {lock.make} lock. Put it "at" a place.'

    def _in_print_order(self) -> Iterator[tuple[str, str, Tagged]]:
        for prop_id, prop in sorted(self.props.items(), key=lambda pair: PRINT_ORDER.index(pair[1].kind)):
            yield "props", prop_id, prop
        yield from super()._in_print_order()

    def _unnamed(self, section: str, thing_id: str) -> str:
        if section == "props":
            return self._unnamed_prop(thing_id)
        if section == "nodes" and thing_id in self.doors:
            return self.name_of(thing_id, "doors")
        first, *rest = spoken(thing_id).split()
        if rest and (len(rest[-1]) == 1 or any(c.isdigit() for c in rest[-1])):
            return " ".join([first.capitalize(), *rest[:-1], rest[-1].upper()])
        if rest and first in ("exit", "door", "stairs", "hall", "room", "station"):
            return " ".join(["the", *rest, first])
        return first.upper() if first[0].isdigit() and not rest else super()._unnamed(section, thing_id)

    def _unnamed_prop(self, prop_id: str) -> str:
        prop = self.props[prop_id]
        if prop.kind == "sign" and prop.owner:
            return f"{self.name_of(prop.owner, 'players')}'s exit sign"
        if prop.make:
            plain = f"the {prop.make} {prop.kind}"
            if self._makes[prop.kind, prop.make] == 1:
                return plain
            telling = [word for word in spoken(prop_id).split() if word not in (prop.kind, prop.make, "exit")]
            return f"{plain} ({' '.join(telling)})" if telling else plain
        return spoken(prop_id) if prop_id[-1].isdigit() else f"the {spoken(prop_id)}"

    @cached_property
    def _makes(self) -> Counter[tuple[str, str | None]]:
        return Counter((prop.kind, prop.make) for prop in self.props.values())


def _prop_problems(prop_id: str, prop: Prop) -> Iterator[Problem]:
    for key, kinds in KINDS_WITH.items():
        if getattr(prop, key) is not None and prop.kind not in kinds:
            fix = 'Put it "at" a place.' if key == "on" and prop.kind != "sign" else "Delete it."
            yield ("props", prop_id, key), f'a prop of kind "{prop.kind}" has no "{key}". {fix}'
    if prop.kind in ("key", "lock") and prop.make is None:
        yield (
            ("props", prop_id, "make"),
            'this is missing. A key fits the locks of its make: add make = "brass".',
        )
    if prop.kind == "sign" and prop.owner is None:
        yield ("props", prop_id, "owner"), "this is missing. Name the player whose exit sign it is."
    if prop.at and prop.on:
        yield ("props", prop_id, "on"), 'a prop is "at" a place or "on" a door, and not both. Delete one.'
