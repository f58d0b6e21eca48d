"""Set-ups that can be solved, but that can shut a player or a key in for good."""

from collections import defaultdict
from collections.abc import Container, Iterator

from hub.games.psychostalker.rules.reach import Reach, Spots
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.rules.venue import Venue


def traps(venue: Venue, locked: Container[str]) -> list[str]:
    """The places inside that can be reached with no key, and from where every way to the start is locked."""
    return sorted(_walk(venue, locked, outwards=True) - with_a_way_back(venue, locked))


def with_a_way_back(venue: Venue, locked: Container[str]) -> set[str]:
    """Return the places inside from where the start can be reached with no key."""
    return _walk(venue, locked, outwards=False)


def inner_locks(reach: Reach, spots: Spots) -> Iterator[str]:
    """For each make whose keys could all be left on locks that lie behind that same make, one such lock."""
    venue = reach.venue
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for lock in reach.locks.values():
        if reach.has(spots[lock]):
            alike[venue.makes[lock]].append(lock)
    for make, locks in alike.items():
        keys = venue.keys.get(make, [])
        if 0 < len(keys) < len(locks):
            keyless = reach.after(spots, dict.fromkeys(keys, Spot()))
            inner = [lock for lock in locks if not keyless.has(spots[lock])]
            if len(inner) >= len(keys):
                yield inner[0]


def _walk(venue: Venue, locked: Container[str], outwards: bool) -> set[str]:
    """Return the places that can be walked to with no key.

    The way back through a locked door is always open.
    """
    found, ahead = {venue.setup.start}, [venue.setup.start]
    while ahead:
        for to, door, forward in venue.ways[ahead.pop()]:
            if to not in found and to not in venue.outside and not (door in locked and forward == outwards):
                found.add(to)
                ahead.append(to)
    return found
