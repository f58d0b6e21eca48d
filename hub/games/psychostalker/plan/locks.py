"""Hanging the locks so that they make a chain of keys.

The chain is built from its end. With the exits locked, one pocket after another is shut off; the victims
will open them in the opposite order. Which pockets to choose is searched for at random.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from hub.games.psychostalker.plan.building import Building

ATTEMPTS = 90
MOST_COMPARED = 12

Taste = Callable[[int, int], tuple[int, ...]]
# By a pocket's size and its doors: any at all, for variety; the one that leaves most places; most locks.
TASTES: tuple[Taste, ...] = (
    lambda size, doors: (),
    lambda size, doors: (size, doors),
    lambda size, doors: (doors, size),
)


class Chain(NamedTuple):
    makes: list[str]
    """In the order in which their keys are found."""
    hanging: dict[str, str]
    spare: list[str]
    """The make of each lock that hangs nowhere."""


def best_chain(
    building: Building, locks: Sequence[str], depth: int, dice: Random, side_locks: bool = True
) -> Chain | None:
    """Return a chain of this depth and, with `side_locks`, the other locks hung too.

    `locks` has their makes.
    """
    best = None
    for chain in islice(chains(building, locks, depth, dice), MOST_COMPARED):
        if side_locks:
            _hang_spares(building, chain, dice)
        flaws = _flaws(building, chain)
        if best is None or flaws < best[0]:
            best = flaws, chain
        if not any(flaws):
            break
    return best[1] if best else None


def chains(building: Building, locks: Sequence[str], depth: int, dice: Random) -> Iterator[Chain]:
    counts = Counter(locks)
    if depth > min(len(counts), len(building.pockets) + 1) or len(locks) < len(building.exits) + depth - 1:
        return
    for attempt in range(ATTEMPTS):
        # The exits need many locks that open late, so the rarest makes come first, unless that keeps failing.
        noise = 1 if attempt < ATTEMPTS // 2 else len(locks)
        order = sorted(counts, key=lambda make: counts[make] + dice.random() * noise)
        makes = [*order[: depth - 1], order[-1]]
        spare = list((counts - Counter(makes)).elements())
        dice.shuffle(spare)
        chain = Chain(makes, {}, spare)
        _lock_exits(building, chain, dice)
        taste = TASTES[attempt % len(TASTES)]
        nodes_first = attempt < ATTEMPTS // 3 or dice.random() < 0.5
        links = reversed(range(depth - 1))
        built = all(_shut_off(building, chain, link, taste, nodes_first, dice) for link in links)
        if built and building.zones(chain.hanging, makes):
            yield chain


def _lock_exits(building: Building, chain: Chain, dice: Random) -> None:
    exits = dice.sample(building.exits, len(building.exits))
    exits.sort(key=lambda door: building.setup.doors[door].from_ not in building.inside)
    chain.hanging[exits[0]] = last = chain.makes[-1]
    chain.spare.sort(key=lambda make: (make != last, make in chain.makes))
    for door in exits[1:]:
        chain.hanging[door] = chain.spare.pop(0)


def _shut_off(
    building: Building, chain: Chain, link: int, taste: Taste, nodes_first: bool, dice: Random
) -> bool:
    """Lock one more pocket. One door gets this link's make, and the others a make that is had no sooner."""
    make, open_ = chain.makes[link], building.reach(chain.hanging)
    usable = sorted((m for m in chain.spare if m not in chain.makes[:link]), key=lambda m: m != make)
    options = []
    for pocket in building.pockets:
        doors = sorted(building.entrances(pocket, open_))
        if 0 < len(doors) <= 1 + len(usable):
            bare = sum(not building.has_node(door) for door in doors) if nodes_first else 0
            options.append((bare, taste(len(open_.keys() & pocket), len(doors)), dice.random(), doors))
    if not options:
        return False
    doors = min(options)[-1]
    # Some of those doors may themselves be shut off by the others, and need no lock.
    still_open = building.reach({*chain.hanging, *doors})
    first, *others = (door for door in doors if building.setup.doors[door].from_ in still_open)
    chain.hanging[first] = make
    for door, other in zip(others, usable, strict=False):
        chain.hanging[door] = other
        chain.spare.remove(other)
    return True


def _hang_spares(building: Building, chain: Chain, dice: Random) -> None:
    free = [door for door in building.doors if door not in chain.hanging]
    free.sort(key=lambda door: (not building.has_node(door), dice.random()))
    for make in list(chain.spare):
        if door := next((d for d in free if _can_hang(building, chain, d, make)), None):
            chain.hanging[door] = make
            chain.spare.remove(make)
            free.remove(door)


def _can_hang(building: Building, chain: Chain, door: str, make: str) -> bool:
    hanging = {**chain.hanging, door: make}
    # With one lock behind another of its make, the victims could shut their only key in for good.
    alike = {other for other in hanging if hanging[other] == make}
    shut_off = building.inside.keys() - building.reach(alike).keys()
    if any(building.setup.doors[other].from_ in shut_off for other in alike):
        return False
    return not building.has_trap(hanging) and building.zones(hanging, chain.makes) is not None


def _flaws(building: Building, chain: Chain) -> tuple[int, int, int]:
    """Count the locks that miss a free node or are left over, and the keys that will lack a room."""
    bare = sum(door in chain.hanging and not building.has_node(door) for door in building.doors)
    idle = sum(door not in chain.hanging and building.has_node(door) for door in building.doors)
    zones = building.zones(chain.hanging, chain.makes) or []
    return min(bare, idle), len(chain.spare), sum(not building.rooms(zone) for zone in zones)
