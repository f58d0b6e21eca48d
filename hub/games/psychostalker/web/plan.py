"""The dashboard's floor plan: as it was drawn, or else each hall as a corridor with rooms on both sides."""

from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil

from hub.games.psychostalker.drawing.layout import Layout
from hub.games.psychostalker.drawing.sheets import Sheet, is_drawn, sheets_of
from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.venue import Venue, venue_of
from hub.games.psychostalker.web import photos

__all__ = ["Plan", "photos", "plan_of"]

MOST_A_SIDE = 8
MOST_IN_A_SUITE = 3
"""Rooms that lie one behind another. Deeper ones are drawn on the corridor, and say how they are reached."""


@dataclass
class Door:
    id: str
    note: str = ""
    """Where it leads or comes from, if the drawing does not show that."""


@dataclass
class Space:
    """A place. The porch of an exit, and a place that is drawn a second time, have no `place`."""

    kind: str
    place: str | None
    name: str
    doors: list[Door] = field(default_factory=list)
    is_open: bool = False
    """It joins what it is drawn beside, with no door between."""
    inner: list["Space"] = field(default_factory=list)
    note: str = ""

    @property
    def width(self) -> int:
        return 1 + max((space.width for space in self.inner), default=0)


@dataclass
class Wing:
    hall: Space
    north: list[Space]
    south: list[Space]
    west: list[Space] = field(default_factory=list)
    east: list[Space] = field(default_factory=list)

    @property
    def width(self) -> int:
        return max(sum(space.width for space in side) for side in (self.north, self.south))


@dataclass
class Floor:
    number: int
    wings: list[Wing]


@dataclass
class Plan:
    floors: list[Floor]
    """The highest first."""
    outside: list[Space]
    """And any stairs that touch no hall."""
    sheets: list[Sheet] = field(default_factory=list)
    """In place of `floors`, for a building that has been drawn. The highest first."""

    @property
    def is_compact(self) -> bool:
        """Whether two floors fit side by side."""
        return len(self.floors) > 1 and all(wing.width <= 3 for floor in self.floors for wing in floor.wings)


def plan_of(setup: Chase) -> Plan:
    return _drawn(venue_of(setup))


@lru_cache(maxsize=2)
def _drawn(venue: Venue) -> Plan:
    setup = venue.setup
    if not is_drawn(setup):
        return _Corridors(venue).plan()
    outside = {p: Space("outside", p, venue.name(p, "places")) for p in setup.places if setup.is_outside(p)}
    for door_id, door in setup.doors.items():
        if door.from_ in outside:
            outside[door.from_].doors.append(Door(door_id, f"to {venue.name(door.to, 'places')}"))
    return Plan(
        [], list(outside.values()), [sheet for sheet in sheets_of(Layout(setup))[::-1] if sheet.spaces]
    )


class _Corridors:
    def __init__(self, venue: Venue) -> None:
        self.venue, self.places = venue, venue.setup.places
        self.spaces = {p: Space(place.kind, p, venue.name(p, "places")) for p, place in self.places.items()}
        self.halls = [p for p, place in self.places.items() if place.kind == "hall"]
        self.beside: dict[str, str] = {}
        """The hall or room that each room is drawn as opening from."""
        self.depth = dict.fromkeys(self.halls, 0)
        self.stairs_drawn: set[str] = set()

    def plan(self) -> Plan:
        self._attach_rooms()
        self._hang_doors()
        self._note_joins()
        numbers = sorted({p.floors[0] for p in self.places.values() if p.kind in ("hall", "room")})
        floors = [Floor(number, self._wings(number)) for number in numbers]
        rest = [p for p, place in self.places.items() if place.kind in ("outside", "stairs")]
        return Plan(floors[::-1], [self.spaces[p] for p in rest if p not in self.stairs_drawn])

    def _attach_rooms(self) -> None:
        ahead = deque(self.halls)
        while ahead:
            here = ahead.popleft()
            for way in self.venue.ways[here]:
                room = self.places[way.to]
                is_near = (
                    room.floors[:1] == self.places[here].floors[:1] and self.depth[here] < MOST_IN_A_SUITE
                )
                if room.kind == "room" and way.to not in self.depth and is_near:
                    self.beside[way.to], self.depth[way.to] = here, self.depth[here] + 1
                    self.spaces[way.to].is_open = way.door is None
                    ahead.append(way.to)
        for place, space in self.spaces.items():
            if place in self.beside:
                self.spaces[self.beside[place]].inner.append(space)

    def _hang_doors(self) -> None:
        for door, ends in sorted(self.venue.setup.doors.items(), key=lambda pair: "east" in pair[0]):
            near, far = self.spaces[ends.from_], self.spaces[ends.to]
            if door in self.venue.exits and near.kind in ("hall", "room"):
                near.inner.append(Space("exit", None, self.venue.name(door, "doors"), [Door(door)]))
            elif door in self.venue.exits:
                near.doors.append(Door(door, f"to {far.name}"))
            elif self.beside.get(ends.from_) == ends.to:
                near.doors.append(Door(door, "locks from within"))
            elif self._is_upper_door(ends.from_, ends.to):
                note = f"see floor {self.places[ends.to].floors[0]}"
                near.inner.append(Space("room", None, far.name, [Door(door)], note=note))
            else:
                is_plain = self.beside.get(ends.to) == ends.from_
                far.doors.append(Door(door, "" if is_plain else f"from {near.name}"))

    def _is_upper_door(self, hall: str, room: str) -> bool:
        """Return whether the hall is on an upper floor of the room, which is drawn on its lowest."""
        near, far = self.places[hall], self.places[room]
        return (near.kind, far.kind) == ("hall", "room") and near.floors[0] in far.floors[1:]

    def _note_joins(self) -> None:
        for place, space in self.spaces.items():
            joined = [way.to for way in self.venue.ways[place] if way.door is None]
            if unshown := [self.spaces[other].name for other in joined if not self._is_shown(place, other)]:
                space.note = f"open to {', '.join(unshown)}"

    def _is_shown(self, one: str, other: str) -> bool:
        kinds = {self.places[one].kind, self.places[other].kind}
        is_beside = self.beside.get(one) == other or self.beside.get(other) == one
        return is_beside or kinds in ({"hall", "stairs"}, {"outside"})

    def _wings(self, floor: int) -> list[Wing]:
        wings = []
        for hall in (hall for hall in self.halls if self.places[hall].floors[0] == floor):
            stretches = _along(self.spaces[hall], self.spaces[hall].inner)
            self._add_stairs(hall, stretches[0])
            wings += stretches
        adrift = [
            self.spaces[p]
            for p, place in self.places.items()
            if place.kind == "room" and place.floors[0] == floor and p not in self.beside
        ]
        return wings + (_along(Space("gap", None, ""), adrift) if adrift else [])

    def _add_stairs(self, hall: str, wing: Wing) -> None:
        """Put each staircase at an end of the corridor: the same on every floor, where its name allows."""
        touching = dict.fromkeys(
            way.to for way in self.venue.ways[hall] if self.places[way.to].kind == "stairs"
        )
        for stairs in sorted(touching, key=list(self.places).index):
            space = self.spaces[stairs]
            is_east = "east" in stairs or ("west" not in stairs and len(wing.east) < len(wing.west))
            # What is on the stairs is shown once, at their foot.
            shown = Space("stairs", None, space.name) if stairs in self.stairs_drawn else space
            (wing.east if is_east else wing.west).append(shown)
            self.stairs_drawn.add(stairs)


def _along(hall: Space, spaces: list[Space]) -> list[Wing]:
    """Lay rooms along a corridor. A long one is cut into even stretches, drawn one below another."""
    total = sum(space.width for space in spaces)
    count = max(1, ceil(total / (2 * MOST_A_SIDE)))
    sides: list[list[Space]] = [[] for _ in range(2 * count)]
    passed = 0
    for space in spaces:
        sides[passed * len(sides) // total].append(space)
        passed += space.width
    onward = Space(hall.kind, None, hall.name and f"{hall.name}, further on")
    return [Wing(onward if n else hall, sides[2 * n], sides[2 * n + 1]) for n in range(count)]
