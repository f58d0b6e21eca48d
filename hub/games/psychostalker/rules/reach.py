"""The retrievability search: which places can be reached, which props can be had, and why not."""

from collections import ChainMap, defaultdict, deque
from collections.abc import Mapping
from functools import cached_property

from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.rules.venue import Venue

LONGEST_CHAIN = 8

Spots = Mapping[str, Spot]


class Reach:
    """How far the victims can get, with the locks and keys where `spots` has them.

    A key on its lock needs no case of its own: whoever gets to that door has the make.
    """

    def __init__(self, venue: Venue, spots: Spots) -> None:
        self.venue = venue
        self.locks = {door: lock for lock in venue.of_kind["lock"] if (door := spots[lock].on)}
        self.places: dict[str, int] = {}
        """The reachable places, numbered in the order in which they were reached."""
        self.makes: set[str] = set()
        """The makes of key that can be had."""
        self._needed: dict[str, int] = {}
        """For each make that opened a door, how many places had been reached without it."""
        self._search(spots)

    def _search(self, spots: Spots) -> None:
        venue = self.venue
        lying: defaultdict[str | None, list[str]] = defaultdict(list)
        for key in venue.of_kind["key"]:
            if spots[key].holder:
                self.makes.add(venue.makes[key])
            else:
                lying[venue.site(spots[key])].append(venue.makes[key])
        barred: defaultdict[str, list[str]] = defaultdict(list)
        ahead = [venue.setup.start]
        while True:
            self._walk(ahead, lying, barred)
            make = next((make for make in barred if make in self.makes), None)
            if make is None:
                return
            self._needed.setdefault(make, len(self.places))
            ahead = barred.pop(make)

    def _walk(
        self, ahead: list[str], lying: Mapping[str | None, list[str]], barred: defaultdict[str, list[str]]
    ) -> None:
        """Go everywhere that needs no further key, noting by make the places that lie behind locks."""
        venue = self.venue
        beyond = () if venue.setup.extended else venue.outside
        while ahead:
            place = ahead.pop()
            if place in self.places or place in beyond:
                continue
            self.places[place] = len(self.places)
            self.makes.update(lying.get(place, ()))
            for to, door, forward in venue.ways[place]:
                if forward and door in self.locks:
                    barred[venue.makes[self.locks[door]]].append(to)
                elif to not in self.places:
                    ahead.append(to)

    def has(self, spot: Spot) -> bool:
        """Return whether a prop in that spot can be had."""
        return spot.holder is not None or self.venue.site(spot) in self.places

    def lost(self, spots: Spots) -> list[str]:
        """Return the props that cannot be had."""
        return sorted(prop for prop in self.venue.sought if not self.has(spots[prop]))

    def after(self, spots: Spots, moves: Spots) -> "Reach":
        """Return the reach once these props have moved. Most moves leave it as it is, and need no search."""
        if all(self._survives(prop, spots[prop], spot) for prop, spot in moves.items()):
            return self
        return Reach(self.venue, _overlaid(spots, moves))

    def _survives(self, prop: str, old: Spot, new: Spot) -> bool:
        if (make := self.venue.makes.get(prop)) is None:
            return True
        if self.venue.kinds[prop] == "lock":
            return old.on == new.on
        if make not in self.makes:
            return not self.has(new)
        if new.holder:
            return True
        # The search would go just as it did, if it came upon the key before it first had to use that make.
        found = self.places.get(self.venue.site(new) or "")
        return found is not None and found < self._needed.get(make, len(self.places))

    def strands(self, after: "Reach", spots: Spots, moves: Spots) -> list[str]:
        """Return the props that can be had now and not after these moves, the one most to blame first."""
        venue = self.venue
        shrinks = after is not self and not self.places.keys() <= after.places.keys()
        lost = [
            prop
            for prop in (venue.sought if shrinks else moves)
            if prop in venue.sought and self.has(spots[prop]) and not after.has(moves.get(prop, spots[prop]))
        ]
        makes = {venue.makes[prop] for prop in moves if prop in venue.makes}
        return sorted(lost, key=lambda p: (p not in moves, venue.makes.get(p) not in makes, p))

    def explain(self, prop: str, spots: Spots, moves: Spots | None = None, verb: str = "is") -> str:
        """Say why a prop is out of reach: "the bronze key is behind the silver lock, whose key is …"."""
        venue, spots = self.venue, _overlaid(spots, moves or {})
        where, lock = self._obstacle(spots[prop])
        links = [f"{venue.name(prop, 'props')} {verb} {where}"]
        told = {venue.makes[prop]} if venue.kinds[prop] == "key" else set()
        while lock and (make := venue.makes[lock]) not in told:
            told.add(make)
            if len(links) == LONGEST_CHAIN:
                return ", ".join([*links, "and so on"])
            if make not in venue.keys:
                return ", ".join([*links, "which has no key"])
            where, lock = self._obstacle(spots[venue.keys[make][0]])
            links.append(f"whose key is {where}")
        return ", ".join(links)

    def _obstacle(self, spot: Spot) -> tuple[str, str | None]:
        """Return what keeps a spot out of reach, in words, and the lock if it is one."""
        venue, site = self.venue, self.venue.site(spot)
        if site is None:
            return "not placed anywhere", None
        if site in venue.outside and not venue.setup.extended:
            return "outside, from where nobody comes back", None
        if lock := self._guards.get(site):
            return f"behind {venue.name(lock, 'props')}", lock
        return f"in {venue.name(site, 'places')}, to which no way leads", None

    @cached_property
    def _guards(self) -> dict[str, str]:
        """For each place that is out of reach, the first lock on the way to it that will not open."""
        venue, guards = self.venue, {}
        ahead = deque(
            (venue.setup.doors[door].to, lock)
            for door, lock in sorted(self.locks.items())
            if venue.setup.doors[door].from_ in self.places
        )
        while ahead:
            place, lock = ahead.popleft()
            if (
                place in guards
                or place in self.places
                or (place in venue.outside and not venue.setup.extended)
            ):
                continue
            guards[place] = lock
            ahead.extend((way.to, lock) for way in venue.ways[place])
        return guards


def _overlaid(spots: Spots, moves: Spots) -> Spots:
    return ChainMap(moves, spots)  # type: ignore[arg-type]  # Nothing writes to it.
