"""Rectangles on the drawing's grid, and the walls between them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Side = Literal["north", "east", "south", "west"]
Point = tuple[int, int]

WIDTH, HEIGHT = 96, 64
"""The sheet, and the frame that a floor's photo is fitted into. A larger building spreads beyond it."""
LARGEST = 1000
SMALLEST = 3
DOOR = 3
"""How much wall a door takes."""
OPPOSITE: dict[Side, Side] = {"north": "south", "south": "north", "east": "west", "west": "east"}


class Wall(NamedTuple):
    """A stretch of one side of a box. `at` is its x or y, and it runs from `start` to `end` on the other."""

    side: Side
    at: int
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def nearest(self, point: tuple[float, float] | None = None) -> tuple[float, float]:
        """Return where a door fits in this wall: nearest to the point, or in the middle."""
        is_level = self.side in ("north", "south")
        along = (self.start + self.end) / 2
        if point and self.length > DOOR:
            along = min(max(point[0] if is_level else point[1], self.start + DOOR / 2), self.end - DOOR / 2)
        return (along, self.at) if is_level else (self.at, along)


class Box(NamedTuple):
    """A rectangle on the drawing's grid."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def walls(self) -> list[Wall]:
        return [
            Wall("north", self.y, self.x, self.right),
            Wall("south", self.bottom, self.x, self.right),
            Wall("west", self.x, self.y, self.bottom),
            Wall("east", self.right, self.y, self.bottom),
        ]

    def shared_wall(self, other: "Box") -> Wall | None:
        """Return the stretch of wall that both boxes share, or None if no door would fit there."""
        theirs = {wall.side: wall for wall in other.walls()}
        for wall in self.walls():
            facing = theirs[OPPOSITE[wall.side]]
            shared = wall._replace(start=max(wall.start, facing.start), end=min(wall.end, facing.end))
            if wall.at == facing.at and shared.length >= DOOR - 1:
                return shared
        return None

    def overlaps(self, other: "Box") -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )

    def wall_towards(self, point: tuple[float, float]) -> Wall:
        """Return the wall that is nearest to the point."""

        def distance(wall: Wall) -> float:
            x, y = wall.nearest(point)
            return (x - point[0]) ** 2 + (y - point[1]) ** 2

        return min(self.walls(), key=distance)

    def neighbours(self, width: int, height: int, ends_first: bool = False) -> Iterator["Box"]:
        """Yield the boxes of this size that would share a wall with it, along its longer sides first."""
        level = [
            Box(x, y, width, height)
            for y in (self.y - height, self.bottom)
            for x in range(self.x, max(self.right - width, self.x) + 1)
        ]
        upright = [
            Box(x, y, width, height)
            for x in (self.x - width, self.right)
            for y in range(self.y, max(self.bottom - height, self.y) + 1)
        ]
        yield from (*level, *upright) if (self.width >= self.height) != ends_first else (*upright, *level)
