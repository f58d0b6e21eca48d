"""A box for every place inside. Places that the file gives none are laid out beside those they lead to."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import chain
from math import ceil

from hub.games.psychostalker.drawing.boxes import HEIGHT, LARGEST, SMALLEST, WIDTH, Box, Point
from hub.games.psychostalker.model import Chase

SIZES = {"hall": (40, 8), "room": (14, 12), "stairs": (8, 8)}
CORRIDOR = Box(12, 28, 72, 8)
LONGEST_CORRIDOR = 960
NARROWEST_ROOM, WIDEST_ROOM = 12, 24


class Layout:
    """Where each place is drawn.

    `boxes` has each place's box, `floors` the floors that it is drawn on, and `ways` its neighbours.
    """

    def __init__(self, setup: Chase) -> None:
        self.setup = setup
        self.inside = {place_id: place for place_id, place in setup.places.items() if place.kind != "outside"}
        self.ways: dict[str, list[str]] = {place_id: [] for place_id in setup.places}
        pairs = [(place_id, other) for place_id, place in setup.places.items() for other in place.joins]
        for one, other in [*pairs, *((door.from_, door.to) for door in setup.doors.values())]:
            if one in self.ways and other in self.ways:
                self.ways[one].append(other)
                self.ways[other].append(one)
        used = {floor for place in self.inside.values() for floor in place.floors}
        self.numbers = sorted(used | {int(number) for number in setup.floors}) or [1]
        self.floors = {place_id: self._floors_of(place_id) for place_id in self.inside}
        self.boxes: dict[str, Box] = {}
        # For each floor and row of the grid, the cells that are taken, as bits.
        self._taken: defaultdict[tuple[int, int], int] = defaultdict(int)
        self._untried: dict[object, Iterator[Box]] = {}
        self._rooms_a_side = {
            place_id: ceil(sum(setup.places[other].kind == "room" for other in self.ways[place_id]) / 2)
            for place_id in self.inside
        }
        for place_id, place in self.inside.items():
            if place.box:
                x, y, width, height = place.box
                self._put(place_id, Box(x, y, max(width, SMALLEST), max(height, SMALLEST)))
        self._place_the_rest()

    def on(self, floor: int) -> list[str]:
        """Return the ids of the places on a floor."""
        return [place_id for place_id in self.inside if floor in self.floors[place_id]]

    def free_box(self, kind: str, floors: Iterable[int], beside: str | None = None, width: int = 0) -> Box:
        """Return a free box for a new place, next to the place `beside` if there is room."""
        floors, size = tuple(floors), (width or SIZES[kind][0], SIZES[kind][1])
        # A box that is taken stays taken, so each search goes on from where the last one stopped.
        near = self._untried.setdefault((kind, beside, floors, size), self._near(kind, beside, floors, size))
        far = self._untried.setdefault((floors, size), _anywhere(*size))
        return next((box for box in chain(near, far) if self.is_free(box, floors)), Box(0, 0, *size))

    def _near(self, kind: str, beside: str | None, floors: tuple[int, ...], size: Point) -> Iterator[Box]:
        if anchor := self.boxes.get(beside or ""):
            sizes = (size, (size[1], size[0])) if kind == "hall" else (size,)
            near = [box for each in sizes for box in anchor.neighbours(*each, ends_first=kind != "room")]
            yield from sorted(
                near, key=lambda box: box.right > max(WIDTH, anchor.right) or box.bottom > HEIGHT
            )
        elif not any(self._taken[floor, row] for floor in floors for row in range(HEIGHT)):
            yield Box((WIDTH - size[0]) // 2, (HEIGHT - size[1]) // 2, *size)

    def is_free(self, box: Box, floors: Iterable[int]) -> bool:
        """Return whether the box overlaps no place on these floors."""
        if min(box.x, box.y) < 0 or max(box.right, box.bottom) > LARGEST:
            return False
        cells = _cells(box)
        return not any(
            self._taken[floor, row] & cells for floor in floors for row in range(box.y, box.bottom)
        )

    def _floors_of(self, place_id: str) -> tuple[int, ...]:
        """Return the floors that a place is drawn on. Stairs that lead nowhere yet are on all."""
        reached = {floor for other in self.ways[place_id] for floor in self.setup.places[other].floors}
        return self.inside[place_id].floors or tuple(sorted(reached) or self.numbers)

    def _put(self, place_id: str, box: Box) -> None:
        self.boxes[place_id] = box
        for floor in self.floors[place_id]:
            for row in range(box.y, box.bottom):
                self._taken[floor, row] |= _cells(box)

    def _place_the_rest(self) -> None:
        if not self.boxes:
            self._lay_corridors()
        for first in sorted(self.inside, key=lambda p: (p not in self.boxes, self.inside[p].kind != "hall")):
            if first not in self.boxes:
                self._put(first, self.free_box(self.inside[first].kind, self.floors[first]))
            ahead = deque([first])
            while ahead:
                here = ahead.popleft()
                for place_id in self.ways[here]:
                    if place_id in self.inside and place_id not in self.boxes:
                        self._put_beside(place_id, here)
                        ahead.append(place_id)

    def _put_beside(self, place_id: str, here: str) -> None:
        kind, width, box = self.inside[place_id].kind, 0, self.boxes[here]
        if kind == "room":
            share = self._rooms_a_side[here] if self.inside[here].kind == "hall" else 1
            width = min(max(box.width // share, NARROWEST_ROOM), WIDEST_ROOM)
        self._put(place_id, self.free_box(kind, self.floors[place_id], here, width))

    def _lay_corridors(self) -> None:
        """Lay out the halls, all of one length, so that the stairs at their ends line up."""
        halls = [place_id for place_id, place in self.inside.items() if place.kind == "hall"]
        needed = NARROWEST_ROOM * max((self._rooms_a_side[hall] for hall in halls), default=0)
        corridor = CORRIDOR._replace(width=min(max(needed, CORRIDOR.width), LONGEST_CORRIDOR))
        earlier: defaultdict[int, int] = defaultdict(int)
        for hall in halls:
            box = corridor._replace(y=corridor.y + (HEIGHT - corridor.height) * earlier[self.floors[hall][0]])
            earlier[self.floors[hall][0]] += 1
            if self.is_free(box, self.floors[hall]):
                self._put(hall, box)


def _cells(box: Box) -> int:
    return ((1 << box.width) - 1) << box.x


def _anywhere(width: int, height: int) -> Iterator[Box]:
    """Rows of boxes over the sheet's width, and then over all that a drawing can be."""
    for right in (WIDTH, LARGEST):
        for y in range(2, LARGEST - height, height + 2):
            yield from (Box(x, y, width, height) for x in range(2, right - width + 1, width + 2))
