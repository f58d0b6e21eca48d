"""A chase's tables, and the questions that every rule asks of them."""

from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.reach import Reach
from hub.games.psychostalker.rules.rows import (
    Claim,
    Doorway,
    Foul,
    Person,
    Question,
    Reading,
    Result,
    Retreat,
    Sighting,
    Spot,
    Timer,
)
from hub.games.psychostalker.rules.venue import Venue, venue_of
from hub.rules.game import ONLY, Game
from hub.rules.rows import Moment
from hub.rules.verdict import NOT_RUNNING, Verdict, refuse


class Night(Game[Chase]):
    def __init__(self, file: Chase) -> None:
        super().__init__(file)
        self.people = self.table("people", Person)
        self.spots = self.table("spots", Spot)
        self.doorways = self.table("doorways", Doorway)
        self.ajar = self.table("ajar", Timer)
        """The doors whose `propped` alert is still to come."""
        self.carried = self.table("carried", Timer)
        """The props whose `zombie_dawdling` alert is still to come."""
        self.retreats = self.table("retreat", Retreat)
        self.questions = self.table("questions", Question)
        self.results = self.table("result", Result)
        self.claims = self.table("claims", Claim)
        self.readings = self.table("readings", Reading)
        self.sightings = self.table("sightings", Sighting)
        self.fouls = self.table("fouls", Foul)
        self.placing = self.table("placing", Moment)
        self.looking = self.table("looking", Moment)
        self._venue: Venue | None = None
        self._reach: Reach | None = None

    @property
    def venue(self) -> Venue:
        if self._venue is None or self._venue.setup is not self.setup:
            self._venue = venue_of(self.setup)
        return self._venue

    @property
    def reach(self) -> Reach:
        """It is kept from input to input, so whoever moves a lock or a key must set it anew."""
        if self._reach is None or self._reach.venue is not self.venue:
            self._reach = Reach(self.venue, self.spots)
        return self._reach

    @reach.setter
    def reach(self, reach: Reach) -> None:
        self._reach = reach

    def restore(self, table: str, key: str, row: Any) -> None:
        super().restore(table, key, row)
        if self._reach and table == self.spots.name and key in self._reach.venue.makes:
            self._reach = None

    def take_back(self, mark: int) -> None:
        """Unwrite what the input in hand has changed since its trail was this long."""
        self.rewind(self.trail[mark:])
        del self.trail[mark:]

    @property
    def stalker(self) -> str:
        """Once the game has started there is exactly one."""
        return self.venue.stalkers[0]

    @property
    def retreat(self) -> Retreat | None:
        return self.retreats.get(ONLY)

    def in_play(self, player: str) -> bool:
        person = self.people[player]
        return person.role != "gone" and (self.setup.extended or not person.escaped)

    def victims_left(self) -> list[str]:
        return sorted(p for p, person in self.people.items() if person.role == "victim" and self.in_play(p))

    def role_holding(self, prop: str) -> str | None:
        holder = self.spots[prop].holder
        return self.people[holder].role if holder else None

    def within_who(self, since: float | None) -> bool:
        return since is not None and self.elapsed(since) <= self.setup.house.who_s

    def cannot_act(self, player: str | None = None) -> Verdict | None:
        """The two checks that come before each move of the chase."""
        if self.phase != "running":
            return NOT_RUNNING
        return self.out_of_play(player) if player else None

    def out_of_play(self, player: str) -> Verdict | None:
        return None if self.in_play(player) else refuse("out_of_play", f"{self.who(player)} is out of play.")

    def see(self, player: str, at: str) -> None:
        floor = self.venue.floor(at, self.people[player].floor)
        self.people.change(player, at=at, floor=floor, seen=self.t)

    def who(self, player: str) -> str:
        return self.venue.name(player, "players")

    def what(self, prop: str) -> str:
        return self.venue.name(prop, "props")

    def where(self, place: str) -> str:
        return self.venue.name(place, "places")

    def which(self, door: str) -> str:
        return self.venue.name(door, "doors")
