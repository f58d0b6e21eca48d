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
        self._venue, self._barred = venue, barred
        self._needs_a_door = () if escaped else venue.outside
        self._rings = [{start}]
        self._reached = {start, *shunned}
        self._neighbours = dict(_neighbours(venue, escaped))
        doors = venue.setup.doors
        for place in {doors[door].from_ for door in barred if door in doors}:
            self._neighbours[place] = {way.to for way in self.ways_from(place)}

    def rings(self) -> Iterator[set[str]]:
        """Yield the start, then the places that are one step away, and so on. It can be called once."""
        ring = self._rings[0]
        while ring:
            yield ring
            ring = set().union(*map(self._neighbours.__getitem__, ring)) - self._reached
            self._reached |= ring
            self._rings.append(ring)

    def ways_from(self, place: str) -> list[Way]:
        """The steps that are not barred."""
        return [
            way
            for way in self._venue.ways[place]
            if not (way.forward and way.door in self._barred)
            and (way.door or way.to not in self._needs_a_door)
        ]

    def route(self, goal: str) -> list[Way]:
        """The ways to a place that `rings` has yielded, the last one first."""
        steps = next(steps for steps, ring in enumerate(self._rings) if goal in ring)
        route = []
        for ring in reversed(self._rings[:steps]):
            back = (way.to for way in self._venue.ways[goal])
            before = next(place for place in back if place in ring and goal in self._neighbours[place])
            route.append(next(way for way in self.ways_from(before) if way.to == goal))
            goal = before
        return route


@lru_cache(maxsize=4)
def _neighbours(venue: Venue, escaped: bool) -> dict[str, set[str]]:
    """The places that are one step from each, when no door is barred."""
    return {
        place: {way.to for way in ways if escaped or way.door or way.to not in venue.outside}
        for place, ways in venue.ways.items()
    }
