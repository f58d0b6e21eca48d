"""One sheet for each floor, with its places, doors, exits and open ways."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hub.games.psychostalker.drawing.boxes import DOOR, HEIGHT, OPPOSITE, WIDTH, Box, Point, Side, Wall
from hub.games.psychostalker.drawing.layout import Layout
from hub.games.psychostalker.model import Chase

MARGIN = 1
EXIT_MARGINS = {"west": 8, "north": 5, "east": 8, "south": 5}
"""Room round a cropped sheet for what is written beside an exit."""


class Space(NamedTuple):
    """A place as it is drawn."""

    id: str
    kind: str
    name: str
    box: Box
    is_first: bool
    """What is in a place on several floors is shown once, on the lowest."""


class Way(NamedTuple):
    """A gap in a wall, which leads towards `side`."""

    kind: Literal["door", "exit", "opening"]
    id: str
    x: float
    y: float
    side: Side
    width: float = DOOR
    reaches: tuple[float, float] | None = None
    """The far end, if the two places share no wall."""
    note: str = ""
    """Where it leads, if that is not on this sheet."""


@dataclass
class Sheet:
    """The drawing of one floor."""

    number: int
    photo: str | None
    spaces: list[Space] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)

    @property
    def whole(self) -> Box:
        right = max([WIDTH, *(space.box.right for space in self.spaces)])
        return Box(0, 0, right, max([HEIGHT, *(space.box.bottom for space in self.spaces)]))

    @property
    def cropped(self) -> Box:
        """The part that has places in it."""
        boxes = [space.box for space in self.spaces] or [self.whole]
        sides = {way.side for way in self.ways if way.kind == "exit"}
        west, north, east, south = (
            EXIT_MARGINS[side] if side in sides else MARGIN for side in ("west", "north", "east", "south")
        )
        x, y = min(box.x for box in boxes) - west, min(box.y for box in boxes) - north
        return Box(x, y, max(b.right for b in boxes) + east - x, max(b.bottom for b in boxes) + south - y)


def sheets_of(layout: Layout) -> list[Sheet]:
    """Return the drawing of each floor, with the lowest first."""
    setup = layout.setup
    photos = {int(number): floor.photo for number, floor in setup.floors.items()}
    sheets = {number: Sheet(number, photos.get(number)) for number in layout.numbers}
    for place_id, place in layout.inside.items():
        for floor in (floors := layout.floors[place_id]):
            name = setup.name_of(place_id, "places")
            sheets[floor].spaces.append(
                Space(place_id, place.kind, name, layout.boxes[place_id], floor == floors[0])
            )
    for floor, way in (*_openings(layout), *_doors(layout)):
        sheets[floor].ways.append(way)
    return list(sheets.values())


def is_drawn(setup: Chase) -> bool:
    return any(place.box for place in setup.places.values())


def outer_point(layout: Layout, place: str, taken: list[Point]) -> Point:
    """Return a point for an exit: in an outer wall, away from the exits at `taken`."""
    box = layout.boxes[place]
    spots = [(wall, wall.nearest()) for wall in sorted(box.walls(), key=lambda wall: wall.length)]
    spots += [
        (wall, wall.nearest((n, n)))
        for wall in box.walls()
        for n in range(wall.start + 2, wall.end, 2 * DOOR)
    ]

    def drawbacks(spot: tuple[Wall, tuple[float, float]]) -> tuple[bool, bool]:
        wall, (x, y) = spot
        beyond = Box(int(x) - (wall.side == "west"), int(y) - (wall.side == "north"), 1, 1)
        is_crowded = any(abs(x - other[0]) + abs(y - other[1]) < 2 * DOOR for other in taken)
        return is_crowded, not layout.is_free(beyond, layout.floors[place][:1])

    x, y = min(spots, key=drawbacks)[1]
    return int(x), int(y)


def _openings(layout: Layout) -> Iterator[tuple[int, Way]]:
    pairs = {
        frozenset((place_id, other)): (place_id, other)
        for place_id, place in layout.inside.items()
        for other in place.joins
        if other in layout.inside and other != place_id
    }
    for one, other in pairs.values():
        way = _between(layout, "opening", f"{one} {other}", one, other, None)
        shared = [floor for floor in layout.floors[one] if floor in layout.floors[other]]
        yield from ((floor, way) for floor in shared or layout.floors[one][:1])


def _doors(layout: Layout) -> Iterator[tuple[int, Way]]:
    exits: dict[str, list[Point]] = {}
    for door_id, door in layout.setup.doors.items():
        if door.from_ not in layout.inside:
            continue
        floors = layout.floors[door.from_]
        if door.to in layout.inside:
            floor = next((floor for floor in floors if floor in layout.floors[door.to]), floors[0])
            yield floor, _between(layout, "door", door_id, door.from_, door.to, door.point)
        else:
            taken = exits.setdefault(door.from_, [])
            taken.append(point := door.point or outer_point(layout, door.from_, taken))
            wall = layout.boxes[door.from_].wall_towards(point)
            yield floors[0], Way("exit", door_id, *wall.nearest(point), wall.side)


def _between(
    layout: Layout, kind: Literal["door", "opening"], way_id: str, one: str, other: str, point: Point | None
) -> Way:
    near, far = layout.boxes[one], layout.boxes[other]
    if not set(layout.floors[one]) & set(layout.floors[other]):
        wall = near.wall_towards(point or far.middle)
        note = f"to {layout.setup.name_of(other, 'places')}"
        return Way(kind, way_id, *wall.nearest(point), OPPOSITE[wall.side], note=note)
    if shared := near.shared_wall(far):
        width = max(DOOR - 1, min(shared.length - 1, 3 * DOOR)) if kind == "opening" else DOOR
        return Way(kind, way_id, *shared.nearest(point), shared.side, width)
    wall = far.wall_towards(point or near.middle)
    here = wall.nearest(point or near.middle)
    if near.overlaps(far):
        return Way(kind, way_id, *here, OPPOSITE[wall.side])
    return Way(kind, way_id, *here, OPPOSITE[wall.side], reaches=near.wall_towards(here).nearest(here))
