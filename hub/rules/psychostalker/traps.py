"""Places that let a player in and not out again. The way back through a locked door is always open."""

from collections.abc import Container

from hub.rules.psychostalker.venue import Venue


def traps(venue: Venue, locked: Container[str]) -> list[str]:
    """The places inside that can be reached with no key, and from where every way to the start is locked."""
    return sorted(_walk(venue, locked, outwards=True) - with_a_way_back(venue, locked))


def with_a_way_back(venue: Venue, locked: Container[str]) -> set[str]:
    """The places inside from where the start can be reached with no key."""
    return _walk(venue, locked, outwards=False)


def _walk(venue: Venue, locked: Container[str], outwards: bool) -> set[str]:
    found, ahead = {venue.setup.start}, [venue.setup.start]
    while ahead:
        for to, door, forward in venue.ways[ahead.pop()]:
            if to not in found and to not in venue.outside and not (door in locked and forward == outwards):
                found.add(to)
                ahead.append(to)
    return found
