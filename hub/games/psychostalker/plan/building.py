"""The inside of a venue, as the planner sees it: what a set of locked doors shuts off."""

from collections import deque
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from functools import cached_property

from hub.games.psychostalker.rules.traps import with_a_way_back
from hub.games.psychostalker.rules.venue import Venue

Hanging = Mapping[str, str]
"""The make of the lock on each door that has one."""


class Building:
    """A venue's inside places and doors. Their order is fixed, so that a seed gives one plan."""

    def __init__(self, venue: Venue) -> None:
        self.venue = venue
        self.setup = venue.setup
        self.inside = self.reach(())
        doors = self.setup.doors
        self.exits = sorted(venue.exits)
        self.doors = [d for d in sorted(doors) if d not in venue.exits and doors[d].from_ in self.inside]
        """The inner doors that can be walked up to."""

    def has_node(self, door: str) -> bool:
        return door in self.setup.nodes and self.setup.nodes[door].role == "door"

    def rooms(self, places: Collection[str]) -> list[str]:
        return [place for place in places if self.setup.places[place].kind == "room"]

    def reach(self, locked: Container[str]) -> dict[str, None]:
        """Return the places inside that a victim can walk to, the nearest first."""
        reached, ahead = {self.setup.start: None}, deque([self.setup.start])
        while ahead:
            for to, door, forward in self.venue.ways[ahead.popleft()]:
                if to not in reached and to not in self.venue.outside and not (forward and door in locked):
                    reached[to] = None
                    ahead.append(to)
        return reached

    def has_trap(self, locked: Container[str]) -> bool:
        """Return whether one could get in somewhere by the back of a locked door, and not out again."""
        return not self.inside.keys() <= with_a_way_back(self.venue, locked)

    def reach_with(self, hanging: Hanging, makes: Container[str]) -> dict[str, None]:
        return self.reach({door for door, make in hanging.items() if make not in makes})

    def lets_out(self, hanging: Hanging, makes: Container[str], reached: Container[str]) -> bool:
        return any(hanging[d] in makes and self.setup.doors[d].from_ in reached for d in self.exits)

    def zones(self, hanging: Hanging, chain: Sequence[str]) -> list[list[str]] | None:
        """Return, for each make of the chain, the places that open just before its key is needed.

        There are none unless each key opens something new, and only the last one opens an exit.
        """
        zones: list[list[str]] = []
        before: Container[str] = ()
        for found in range(len(chain)):
            reached = self.reach_with(hanging, chain[:found])
            zones.append([place for place in reached if place not in before])
            if not zones[-1] or self.lets_out(hanging, chain[:found], reached):
                return None
            before = reached
        return zones if self.lets_out(hanging, chain, self.reach_with(hanging, chain)) else None

    def depth(self, hanging: Hanging, keys: Collection[tuple[str, str]]) -> int | None:
        """Return how many times the victims must search and unlock to open an exit.

        A key is (make, place).
        """
        makes: set[str] = set()
        for searches in range(len(keys) + 1):
            reached = self.reach_with(hanging, makes)
            if self.lets_out(hanging, makes, reached):
                return searches
            makes |= {make for make, place in keys if place in reached}
        return None

    @cached_property
    def pockets(self) -> list[frozenset[str]]:
        """Each part of the building that locks can shut off as a whole, such as a room or a wing."""
        always_open = self.reach(self.setup.doors)
        return list(dict.fromkeys(self._pocket(place) for place in self.inside if place not in always_open))

    def _pocket(self, place: str) -> frozenset[str]:
        """Return a place, with every place from which it can be reached whatever is locked."""
        pocket, ahead = {place}, [place]
        while ahead:
            for to, door, forward in self.venue.ways[ahead.pop()]:
                if (door is None or forward) and to in self.inside and to not in pocket:
                    pocket.add(to)
                    ahead.append(to)
        return frozenset(pocket)

    def entrances(self, pocket: Collection[str], open_: Container[str]) -> Iterator[str]:
        """Yield the doors that lead into a pocket from the places that are still open."""
        for place in pocket:
            if place in open_:
                for to, door, _ in self.venue.ways[place]:
                    if door and to in open_ and to not in pocket:
                        yield door
