"""A player's senses, hands and feet: the only way in which a simulated player reaches the game."""

from collections.abc import Collection, Container
from random import Random
from typing import Any, Protocol

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.paths import Paths
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.route import retreat_route
from hub.games.psychostalker.rules.rows import Doorway, Person
from hub.games.psychostalker.rules.venue import Venue, Way
from hub.rules.verdict import Input


class Ground(Protocol):
    """Where a game is played: in memory, or on a hub."""

    @property
    def game(self) -> ChaseRound: ...

    def do(self, given: Input, player: str) -> None:
        """Have an input decided, so that `game` shows its effect."""


class Body:
    """What one player can see and do. Its place is read from the game, so a correction moves it."""

    def __init__(self, ground: Ground, player: str, dice: Random) -> None:
        self.player = player
        self.dice = dice
        self.venue: Venue = ground.game.venue
        """The floor plan, and the kinds and makes of the props. `Company` renews it after an edit."""
        self.doors: dict[str, Doorway] = {}
        """Each door with a lock, as this player last saw it."""
        self.locked: dict[str, str] = {}
        """Those of them that were locked, with the make of each lock."""
        self.keyed: dict[str, str] = {}
        """Those of them that had a key on the lock, with that key."""
        self.searched: dict[str, float] = {}
        """When this player last searched each place."""
        self._ground = ground

    @property
    def me(self) -> Person:
        return self._ground.game.people[self.player]

    @property
    def here(self) -> str:
        """The kind of place that this is."""
        return self.venue.setup.places[self.me.at].kind

    def held(self, kind: str) -> list[str]:
        kinds = self.venue.kinds
        return [prop for prop in self.me.holds if kinds[prop] == kind]

    def look(self) -> bool:
        """Note the doors of this place. Returns whether any is not as it was thought to be."""
        game, news = self._ground.game, False
        for way in self.venue.ways[self.me.at]:
            if way.door is None:
                continue
            doorway = game.doorways[way.door]
            if doorway.lock is None:
                news |= self.doors.pop(way.door, None) is not None
            elif self.doors.get(way.door) != doorway:
                self.doors[way.door], news = doorway, True
        if news:
            makes = self.venue.makes
            self.keyed = {door: it.key for door, it in self.doors.items() if it.key in makes and it.key}
            self.locked = {
                d: makes[it.lock] for d, it in self.doors.items() if not it.key and it.lock in makes
            }
        return news

    def search(self, now: float, thoroughly: bool = False) -> list[str]:
        game, at = self._ground.game, self.me.at
        self.searched[at] = now
        lying = sorted([prop for prop, spot in game.spots.items() if spot.at == at])
        return [prop for prop in lying if thoroughly or self.dice.random() < habits.FINDS]

    def sees(self, prop: str) -> bool:
        spot = self._ground.game.spots.get(prop)
        return spot is not None and spot.at == self.me.at

    def died_holding(self, prop: str) -> bool:
        return self._ground.game.spots[prop].barred_to == self.player

    def retreat(self) -> list[Way] | None:
        """Return what a stalker's phone shows him after a hit."""
        game = self._ground.game
        return retreat_route(game, self.player) if game.retreat_of(self.player) else None

    @property
    def named(self) -> Input:
        """The field by which a blow names this stalker, if there are several."""
        return self._ground.game.naming(self.player)

    def paths(self, barred: Collection[str], shunned: Collection[str] = ()) -> Paths:
        """Return the walks from here that avoid these doors and these places."""
        return Paths(self.venue, self.me.at, self.me.escaped, barred, shunned)

    def can_start_on(self, route: list[Way], barred: Container[str]) -> bool:
        if not route or route[-1] not in self.venue.ways[self.me.at]:
            return False
        return not (route[-1].forward and route[-1].door in barred)

    def act(self, do: str, **fields: Any) -> None:
        self._ground.do({"do": do, **fields}, self.player)

    def walk(self, way: Way) -> float:
        """Take one step, and return how long it takes."""
        floor = self.me.floor
        if way.door:
            self.act("pass", player=self.player, door=way.door, side="near" if way.forward else "far")
        else:
            self.act("arrive", player=self.player, at=way.to)
        reached = self.me.floor
        flights = 0 if floor is None or reached is None else abs(reached - floor)
        return self.about(habits.CROSS_S[self.here] + flights * habits.FLIGHT_S)

    def about(self, seconds: float) -> float:
        return seconds * (0.7 + 0.6 * self.dice.random())
