"""Where each puzzle stands in the picture of what opens what. Play runs from left to right."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.graph import depths, with_forerunners

WIN = "*"
"""The id of the box at the end. No puzzle can have it."""

WIDTH, HEIGHT, WIN_WIDTH, ACROSS, DOWN, MARGIN = 164, 78, 84, 46, 18, 10
LETTERS_A_LINE = 21
SWEEPS = 3
MOST_BENDS = 3000
"""Past so many, arrows go straight, and may pass behind boxes."""
USUAL_PAGE_WIDTH = 1000

Slot = tuple[str, int]
"""A puzzle's box, in its own column, or the arrows from it as they pass through a later one."""


class Box(NamedTuple):
    id: str
    x: float
    y: float
    lines: list[str]


class Arrow(NamedTuple):
    first: str
    then: str
    path: str


class Graph(NamedTuple):
    boxes: list[Box]
    win: Box | None
    arrows: list[Arrow]
    width: float
    height: float

    @property
    def shown_size(self) -> tuple[int, int]:
        """The least width and the height to draw it at. A very wide graph scrolls, and stays readable."""
        scale = min(max(USUAL_PAGE_WIDTH / self.width, 0.78), 1.1)
        return round(self.width * 0.78), round(self.height * scale)


def graph_of(room: Room) -> Graph:
    """Lay out a room. Puzzles that can never open get a column of their own."""
    columns = depths(room)
    beyond = max(columns.values(), default=-1) + 1
    columns |= {name: beyond for name in room.puzzles if name not in columns}
    links = [(first, name) for name, puzzle in room.puzzles.items() for first in puzzle.after]
    if room.required:
        columns[WIN] = max(columns[name] for name in room.required) + 1
        earlier = with_forerunners(
            room, (first for name in room.required for first in room.puzzles[name].after)
        )
        links += [(name, WIN) for name in room.puzzles if name in room.required and name not in earlier]
    may_bend = sum(abs(columns[then] - columns[first]) for first, then in links) <= MOST_BENDS
    routes = {link: _route(*link, columns, may_bend) for link in links}
    middles = _middles(columns, list(routes.values()))

    def box(name: str) -> Box:
        title = "" if name == WIN else room.title_of(name)
        lines = textwrap.wrap(title, LETTERS_A_LINE, max_lines=2, placeholder="…")
        return Box(name, _left(columns[name]), middles[name, columns[name]] - HEIGHT / 2, lines)

    boxes, win = [box(name) for name in room.puzzles], box(WIN) if WIN in columns else None
    arrows = [Arrow(*link, " ".join(_path(route, middles))) for link, route in routes.items()]
    right = max([*(box.x + WIDTH for box in boxes), win.x + WIN_WIDTH if win else WIDTH])
    bottom = max(middles.values(), default=0) + HEIGHT / 2
    return Graph(
        boxes, win, arrows, right + MARGIN + ACROSS / 2 * (beyond in columns.values()), bottom + MARGIN
    )


def _left(column: int) -> float:
    return MARGIN + column * (WIDTH + ACROSS)


def _route(first: str, then: str, columns: dict[str, int], may_bend: bool) -> list[Slot]:
    between = range(columns[first] + 1, columns[then]) if may_bend else ()
    return [(first, columns[first]), *((first, column) for column in between), (then, columns[then])]


def _middles(columns: dict[str, int], routes: list[list[Slot]]) -> dict[Slot, float]:
    """Return the height of each slot.

    Each is drawn towards its neighbours, column by column, there and back.
    """
    before: dict[Slot, list[Slot]] = {slot: [] for slot in columns.items()}
    after: dict[Slot, list[Slot]] = {}
    for left, right in dict.fromkeys(step for route in routes for step in pairwise(route)):
        before.setdefault(right, []).append(left)
        after.setdefault(left, []).append(right)
    stacks: list[list[Slot]] = [[] for _ in range(max(columns.values(), default=-1) + 1)]
    for slot in before:
        stacks[slot[1]].append(slot)
    middles = {slot: float(row * HEIGHT) for stack in stacks for row, slot in enumerate(stack)}

    def half(slot: Slot) -> float:
        return (HEIGHT + DOWN) / 2 if columns[slot[0]] == slot[1] else DOWN / 2

    for sweep in range(2 * SWEEPS - 1):
        for stack in reversed(stacks) if sweep % 2 else stacks:
            near = after if sweep % 2 else before
            wanted = {slot: fmean(middles[it] for it in near.get(slot) or [slot]) for slot in stack}
            stack.sort(key=wanted.__getitem__)
            middles |= _spread([(slot, wanted[slot], half(slot)) for slot in stack])
    top = min((middle - half(slot) for slot, middle in middles.items()), default=0)
    return {slot: round(middle - top + MARGIN - DOWN / 2, 1) for slot, middle in middles.items()}


def _spread(stack: list[tuple[Slot, float, float]]) -> dict[Slot, float]:
    """Heights as near to those wanted as can be, in this order and with no overlap."""
    offsets, edge = [], 0.0
    runs: list[tuple[float, int]] = []  # Each run of slots that touch: the sum of its shifts, and its length.
    for _, wanted, half in stack:
        offsets.append(edge + half)
        edge += 2 * half
        total, count = wanted - offsets[-1], 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            above = runs.pop()
            total, count = total + above[0], count + above[1]
        runs.append((total, count))
    shifts = [total / count for total, count in runs for _ in range(count)]
    return {slot: offset + shift for (slot, _, _), offset, shift in zip(stack, offsets, shifts, strict=True)}


def _path(route: list[Slot], middles: dict[Slot, float]) -> Iterator[str]:
    yield f"M{_left(route[0][1]) + WIDTH} {middles[route[0]]}"
    for left, right in pairwise(route):
        start, end = _left(left[1]) + WIDTH, _left(right[1])
        yield f"H{start} C{start + ACROSS / 2} {middles[left]} {end - ACROSS / 2} {middles[right]}"
        yield f"{end} {middles[right]}"
