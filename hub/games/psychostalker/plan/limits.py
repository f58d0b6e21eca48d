"""Why a depth cannot be had, and what would give it. Each remedy is tried before it is offered."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import count, islice
from random import Random
from typing import cast

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.plan.building import Building
from hub.games.psychostalker.plan.locks import chains
from hub.games.psychostalker.rules.venue import Venue
from props.gamefile import validate
from props.gamefile.edits import merge

DEEPEST = 20


def deepest(building: Building, locks: Sequence[str], at_most: int) -> int:
    depths = range(1, min(at_most, DEEPEST) + 1)
    return bisect_left(depths, True, key=lambda depth: not _can_be_had(building, locks, depth))


def why_not(building: Building, locks: Sequence[str], depth: int) -> str:
    opening, most = f"A depth of {depth} cannot be had:", deepest(building, locks, depth - 1)
    if depth > DEEPEST:
        next_one = why_not(building, locks, most + 1) if most < DEEPEST else ""
        return f"{opening} no plan has more than {DEEPEST} keys in a row. {next_one}".rstrip()
    plenty = len(building.doors) + len(building.exits) + depth
    rooms = depth - deepest(building, _with_new_makes(locks, plenty), depth)
    larger = _with_new_rooms(building, rooms)
    pairs = bisect_left(
        range(plenty), True, key=lambda n: _can_be_had(larger, _with_new_makes(locks, n), depth)
    )
    remedies = [f"{_count(rooms, 'room')} with a door"] if rooms else []
    if pairs:
        locks_wanted = f"{pairs} locks, each" if pairs > 1 else "1 lock"
        remedies.append(f"{locks_wanted} of a new make, with its key")
    cause = _cause(building, locks, depth, rooms)
    return f"{opening} {cause}. Add {', and '.join(remedies)}. As things are, the deepest is --depth {most}."


def _cause(building: Building, locks: Sequence[str], depth: int, rooms_lacking: int) -> str:
    makes, exits = len(set(locks)), len(building.exits)
    if rooms_lacking:
        return (
            "each key after the first lies behind a lock, and this building has only "
            f"{_count(depth - rooms_lacking - 1, 'part')} that can be locked one after another"
        )
    if makes < depth:
        return f"each key in a row needs a make of its own, and the locks are of only {_count(makes, 'make')}"
    if len(locks) < exits + depth - 1:
        return (
            f"the exits take {exits} of the {len(locks)} locks, and each key after the first lies behind one"
        )
    return (
        "there are too few locks of the makes that are found late, "
        "since every exit needs one, and so does every way into a locked part"
    )


def _can_be_had(building: Building, locks: Sequence[str], depth: int) -> bool:
    return next(chains(building, locks, depth, Random(0)), None) is not None


def _with_new_makes(locks: Sequence[str], number: int) -> list[str]:
    # A file's makes are in lower case, so these are none of them.
    return [*locks, *(f"NEW {n}" for n in range(number))]


def _with_new_rooms(building: Building, number: int) -> Building:
    setup = building.setup
    names = (f"new-{n}" for n in count())
    rooms = list(
        islice((name for name in names if name not in setup.places and name not in setup.doors), number)
    )
    patch = {
        "places": {room: {"kind": "room", "floor": 1} for room in rooms},
        "doors": {room: {"from": setup.start, "to": room} for room in rooms},
    }
    return Building(Venue(cast(Chase, validate(merge(setup.document(), patch), "the game"))))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
