"""What opens what: the order in which a room's puzzles can be solved."""

from collections.abc import Iterable, Iterator

from hub.games.puzzles.model import Room


def depths(room: Room) -> dict[str, int]:
    """Each puzzle that can open, in an order of play, with the length of the longest chain before it."""
    missing = {name: len(puzzle.after) for name, puzzle in room.puzzles.items()}
    order = [name for name, count in missing.items() if not count]
    found: dict[str, int] = {}
    for name in order:
        found[name] = 1 + max((found[first] for first in room.puzzles[name].after), default=-1)
        for follower in room.followers.get(name, ()):
            missing[follower] -= 1
            if not missing[follower]:
                order.append(follower)
    return found


def circles(room: Room) -> Iterator[list[str]]:
    """Rings of puzzles in which each comes after the next. Every puzzle that cannot open waits for one."""
    can_open = depths(room)
    seen = set(can_open)
    for name in room.puzzles:
        path = []
        while name not in seen:
            seen.add(name)
            path.append(name)
            name = next(first for first in room.puzzles[name].after if first not in can_open)
        if name in path:
            yield path[path.index(name) :]


def with_forerunners(room: Room, puzzles: Iterable[str]) -> set[str]:
    """These puzzles, and all that must be solved before them."""
    order = list(puzzles)
    found = set(order)
    for name in order:
        fresh = [first for first in room.puzzles[name].after if first not in found]
        found.update(fresh)
        order += fresh
    return found
