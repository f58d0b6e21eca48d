"""What follows from a set-up alone, worked out once for all the games that share it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from hub.games.psychostalker.model import PRINT_ORDER, Chase
from hub.games.psychostalker.rules.rows import Spot


class Way(NamedTuple):
    """One step from a place. Only a way `forward` through its door can be barred by a lock."""

    to: str
    door: str | None = None
    forward: bool = False


class Venue:
    def __init__(self, setup: Chase) -> None:
        self.setup = setup
        self.name = cache(setup.name_of)
        self.outside = frozenset(filter(setup.is_outside, setup.places))
        self.exits = frozenset(filter(setup.is_exit, setup.doors))
        self.ways = _ways(setup)
        self._floors = {p: it.floors if it.kind in ("hall", "room") else () for p, it in setup.places.items()}
        self.kinds = {prop_id: prop.kind for prop_id, prop in setup.props.items()}
        self.makes = {prop_id: prop.make for prop_id, prop in sorted(setup.props.items()) if prop.make}
        """The make of each lock and key."""
        self.of_kind = {kind: sorted(p for p in self.kinds if self.kinds[p] == kind) for kind in PRINT_ORDER}
        self.keys: dict[str, list[str]] = {}
        """The keys of each make."""
        for key in self.of_kind["key"]:
            self.keys.setdefault(self.makes[key], []).append(key)
        self.signs = {prop.owner: prop_id for prop_id, prop in setup.props.items() if prop.owner}
        self.wand = next(iter(self.of_kind["artifact"]), None)
        ignored = ("sign",) if setup.extended else ("sign", "artifact")
        self.hunt = setup.props[self.wand].at if self.wand else None
        """Where the game file hides the wand."""
        self.hunts = sorted({prop.leads_to for prop in setup.props.values() if prop.leads_to})
        """The wand's hiding places that have clues of their own."""
        self.boxed = frozenset(p for p, prop in setup.props.items() if prop.leads_to not in (None, self.hunt))
        """The clues to the wand's other hiding places, which stay in the box this round."""
        self.clues = [clue for clue in self.of_kind["clue"] if clue not in self.boxed]
        self.sought = frozenset(p for p, kind in self.kinds.items() if kind not in ignored) - self.boxed
        """The props that must stay retrievable."""
        stalkers = (p for p, player in setup.players.items() if player.role == "stalker")
        self.stalkers = sorted(stalkers, key=lambda stalker: not setup.players[stalker].host)
        """The host first, and the rest in the game file's order."""
        self.wands = [node_id for node_id, node in setup.nodes.items() if node.role == "wand"]
        self.gloves = [node_id for node_id, node in setup.nodes.items() if node.role == "glove"]

    def floor(self, place: str, last: int | None, door: str | None = None) -> int | None:
        """Return the floor of someone who comes to this place from the floor `last`, perhaps by a door.

        In a place on several floors it is that of the door, or else the one nearest to `last`.
        """
        if len(floors := self._floors[place]) < 2:
            return floors[0] if floors else last
        if door:
            ends = self.setup.doors[door]
            beyond = self._floors[ends.from_ if ends.to == place else ends.to]
            floors = tuple(floor for floor in floors if floor in beyond) or floors
        return floors[0] if last is None else min(floors, key=lambda floor: abs(floor - last))

    def wearer(self, glove: str) -> str | None:
        """Return the stalker whose glove this is. A lone stalker wears every glove."""
        if len(self.stalkers) == 1:
            return self.stalkers[0]
        wearer = self.setup.nodes[glove].wearer
        return wearer if wearer in self.stalkers else None

    def site(self, spot: Spot) -> str | None:
        """Return the place that one must reach to pick a prop up."""
        return self.setup.doors[spot.on].from_ if spot.on else spot.at

    def there(self, door: str) -> str:
        """Return where something that is left at a door lies: behind it, or before an exit."""
        ends = self.setup.doors[door]
        return ends.from_ if door in self.exits else ends.to

    def as_filed(self) -> dict[str, Spot]:
        """Return where the game file puts each prop."""
        return {
            prop_id: Spot() if prop_id in self.boxed else Spot(prop.at, prop.on, prop.owner)
            for prop_id, prop in self.setup.props.items()
        }


def _ways(setup: Chase) -> dict[str, list[Way]]:
    ways: defaultdict[str, set[Way]] = defaultdict(set)
    for place_id, place in setup.places.items():
        for joined in place.joins:
            ways[place_id].add(Way(joined))
            ways[joined].add(Way(place_id))
    for door_id, door in setup.doors.items():
        ways[door.from_].add(Way(door.to, door_id, forward=True))
        ways[door.to].add(Way(door.from_, door_id))
    return {place: sorted(ways[place], key=lambda way: (way.to, way.door or "")) for place in setup.places}


@dataclass(frozen=True, eq=False)
class _Identical:
    """A set-up as a cache key. Comparing two by value would cost as much as the work that is saved."""

    setup: Chase

    def __hash__(self) -> int:
        return id(self.setup)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identical) and other.setup is self.setup


@lru_cache(maxsize=4)
def _venue(key: _Identical) -> Venue:
    return Venue(key.setup)


def venue_of(setup: Chase) -> Venue:
    return _venue(_Identical(setup))
