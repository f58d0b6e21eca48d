"""Hiding the keys, weapons, clues and the wand, once the locks hang."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from hub.games.psychostalker.plan.building import Building
from hub.games.psychostalker.plan.locks import Chain
from hub.games.psychostalker.rules.rows import Spot

DECOY_TRIES = 4
LIKING = {"room": 0, "hall": 1, "outside": 1, "stairs": 1000}
"""How many props a place counts as holding already. Nobody should linger on the stairs."""


class Scatter:
    def __init__(self, building: Building, chain: Chain, dice: Random) -> None:
        self.spots: dict[str, Spot] = {}
        self._building = building
        self._venue = building.venue
        self._chain = chain
        self._dice = dice
        self._zones = building.zones(chain.hanging, chain.makes) or []
        self._held: Counter[str] = Counter()

    def hide_keys(self) -> None:
        keys, zones = self._venue.keys, self._zones
        for make, zone in zip(self._chain.makes, zones, strict=True):
            for key in keys[make]:
                self._put(key, self._ranked(zone)[0])
        # Any other key must be had by the chain alone, and be no short cut. Beside the last key it is none.
        opened = [place for zone in zones for place in zone]
        for key in (key for make in keys if make not in self._chain.makes for key in keys[make]):
            tried = (place for place in self._ranked(opened)[:DECOY_TRIES] if self._keeps_depth(key, place))
            self._put(key, next(tried, None) or self._ranked(zones[-1])[0])

    def hang_locks(self) -> None:
        doors = sorted(self._chain.hanging.items())
        for lock in self._venue.of_kind["lock"]:
            if hung := next((pair for pair in doors if pair[1] == self._venue.makes[lock]), None):
                doors.remove(hung)
                self.spots[lock] = Spot(on=hung[0])
            else:
                self._put(lock, self._ranked(list(self._building.inside))[0])

    def hide_weapons(self) -> None:
        """Hide the weapons, at least half of them where no key is needed."""
        weapons = self._shuffled(self._venue.of_kind["weapon"])
        for number, weapon in enumerate(weapons):
            self._put(weapon, self._ranked(list(self._building.inside) if number % 2 else self._zones[0])[0])

    def hang_clues(self) -> None:
        for clue in self._shuffled(self._venue.clues):
            self._put(clue, self._ranked(list(self._building.inside))[0])

    def hide_wand(self, wand: str, outside: Sequence[str]) -> None:
        """Hide the wand at one of these places, and right behind an exit only if there is no other."""
        doorsteps = {self._venue.setup.doors[door].to for door in self._building.exits}
        self._put(wand, self._dice.choice([p for p in outside if p not in doorsteps] or outside))

    def _keeps_depth(self, key: str, place: str) -> bool:
        makes = self._venue.makes
        lying = [(makes[k], self.spots[k].at or "") for k in self._venue.of_kind["key"] if k in self.spots]
        depth = self._building.depth(self._chain.hanging, [*lying, (makes[key], place)])
        return depth == len(self._chain.makes)

    def _ranked(self, places: Sequence[str]) -> list[str]:
        """Return the best hiding places first: the emptiest rooms."""
        kinds = self._venue.setup.places
        return sorted(self._shuffled(places), key=lambda p: LIKING[kinds[p].kind] + self._held[p])

    def _shuffled(self, things: Sequence[str]) -> list[str]:
        return self._dice.sample(things, len(things))

    def _put(self, prop: str, place: str) -> None:
        self.spots[prop] = Spot(at=place)
        self._held[place] += 1
