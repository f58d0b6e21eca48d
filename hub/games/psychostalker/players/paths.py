"""The shortest walks from one place, found a ring at a time and only as far as they are asked for."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from hub.games.psychostalker.rules.venue import Venue, Way


class Paths:
    """Where someone can walk to from `start`, avoiding the `shunned` places and the `barred` doors' fronts.

    One who has not `escaped` gets outside only through a door.
    """

    def __init__(
        self, venue: Venue, start: str, escaped: bool, barred: Collection[str], shunned: Collection[str]
    ) -> None:
        self._venue = venue
        self._ways, self._neighbours = _open_ways(venue, escaped, frozenset(barred))
        self._rings = [{start}]
        self._reached = {start, *shunned}

    def rings(self) -> Iterator[set[str]]:
        """Yield the start, then the places that are one step away, and so on. It can be called once."""
        ring = self._rings[0]
        while ring:
            yield ring
            ring = set().union(*map(self._neighbours.__getitem__, ring)) - self._reached
            self._reached |= ring
            self._rings.append(ring)

    def ways_from(self, place: str) -> list[Way]:
        """Return the steps that are not barred."""
        return list(self._ways[place])

    def route(self, goal: str) -> list[Way]:
        """Return the ways to a place that `rings` has yielded, the last one first."""
        steps = next(steps for steps, ring in enumerate(self._rings) if goal in ring)
        route = []
        for ring in reversed(self._rings[:steps]):
            for back in self._venue.ways[goal]:
                if back.to in ring and goal in self._neighbours[back.to]:
                    break
            route.append(next(way for way in self._ways[back.to] if way.to == goal))
            goal = back.to
        return route


@lru_cache(maxsize=128)
def _open_ways(
    venue: Venue, escaped: bool, barred: frozenset[str]
) -> tuple[dict[str, list[Way]], dict[str, set[str]]]:
    """Return the steps that can be taken from each place, and the places to which they lead."""
    ways: dict[str, list[Way]] = {}
    neighbours: dict[str, set[str]] = {}
    places = set(venue.ways)
    if barred:
        # Only the places before those doors differ from when none is barred.
        usual_ways, usual_neighbours = _open_ways(venue, escaped, frozenset())
        ways, neighbours = dict(usual_ways), dict(usual_neighbours)
        places = {door.from_ for name, door in venue.setup.doors.items() if name in barred}
    for place in places:
        ways[place] = [
            way
            for way in venue.ways[place]
            if not (way.forward and way.door in barred)
            and (way.door or escaped or way.to not in venue.outside)
        ]
        neighbours[place] = {way.to for way in ways[place]}
    return ways, neighbours
