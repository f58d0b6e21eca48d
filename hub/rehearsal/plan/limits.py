"""Why a depth cannot be had, and what would give it. Each remedy is tried before it is offered."""

from bisect import bisect_left
from collections.abc import Sequence
from random import Random

from hub.rehearsal.plan.building import Building
from hub.rehearsal.plan.locks import chains

DEEPEST = 20


def deepest(building: Building, locks: Sequence[str], at_most: int) -> int:
    depths = range(1, min(at_most, DEEPEST) + 1)
    return bisect_left(depths, True, key=lambda depth: not _can_be_had(building, locks, depth))


def why_not(building: Building, locks: Sequence[str], depth: int) -> str:
    opening = f"A depth of {depth} cannot be had:"
    ending = f"As things are, the deepest is --depth {deepest(building, locks, depth - 1)}."
    plenty = len(building.doors) + len(building.exits)
    room_for = deepest(building, _with_new_makes(locks, plenty), depth)
    if room_for == DEEPEST < depth:
        return f"{opening} no plan has more than {DEEPEST} keys in a row. {ending}"
    makes = len(set(locks))
    if room_for < depth:
        also = f", and {_pairs(depth - makes)}" if makes < depth else ""
        return (
            f"{opening} each key after the first lies behind a lock, and this building has only "
            f"{_count(room_for - 1, 'part')} that can be locked one after another. "
            f"Add {_count(depth - room_for, 'room')} with a door{also}. {ending}"
        )
    if makes < depth:
        cause = (
            f"each key in a row needs a make of its own, and the locks are of only {_count(makes, 'make')}."
        )
    elif len(locks) < len(building.exits) + depth - 1:
        cause = (
            f"the exits take {len(building.exits)} of the {len(locks)} locks, "
            "and each key after the first needs another to lie behind."
        )
    else:
        cause = (
            "there are too few locks of the makes that are found late, "
            "since every exit needs one, and so does every way into a locked part."
        )
    more = bisect_left(
        range(plenty), True, 1, key=lambda n: _can_be_had(building, _with_new_makes(locks, n), depth)
    )
    return f"{opening} {cause} Add {_pairs(more)}. {ending}"


def _can_be_had(building: Building, locks: Sequence[str], depth: int) -> bool:
    return next(chains(building, locks, depth, Random(0)), None) is not None


def _with_new_makes(locks: Sequence[str], number: int) -> list[str]:
    # A file's makes are in lower case, so these are none of them.
    return [*locks, *(f"NEW {n}" for n in range(number))]


def _pairs(number: int) -> str:
    return "1 lock of a new make, with its key" if number == 1 else f"{number} locks of new makes, with keys"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
