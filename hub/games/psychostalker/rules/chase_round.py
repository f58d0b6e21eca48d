"""The tables of one round of the chase, and the look-ups that its rules share."""

from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.reach import Reach
from hub.games.psychostalker.rules.rows import (
    Claim,
    Denial,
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


class ChaseRound(Game[Chase]):
    """The state of one round. The rules are functions that take it, and `PsychoStalker` ties them to it."""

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
        """By `retreat_key`."""
        self.slain = self.table("slain", Moment)
        """The stalkers whom the wand has put out of play, in a game with several."""
        self.head_start = self.table("head_start", Timer)
        """It has a row while the head start lasts, so that lights and pages follow its end."""
        self.questions = self.table("questions", Question)
        self.results = self.table("result", Result)
        self.claims = self.table("claims", Claim)
        self.denials = self.table("denials", Denial)
        self.readings = self.table("readings", Reading)
        self.sightings = self.table("sightings", Sighting)
        self.fouls = self.table("fouls", Foul)
        self.placing = self.table("placing", Moment)
        self.looking = self.table("looking", Moment)
        self._venue: Venue | None = None
        self._reach: Reach | None = None

    @property
    def venue(self) -> Venue:
        if self._venue is None or self._venue.setup is not self._setup:
            self._venue = venue_of(self.setup)
        return self._venue

    @property
    def reach(self) -> Reach:
        """What the victims can get to. It is cached, so whoever moves a lock or a key must set it anew."""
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
        """Undo the current input's changes, back to when its trail had `mark` entries."""
        self.rewind(self.trail[mark:])
        del self.trail[mark:]

    @property
    def stalker(self) -> str:
        """The stalker whom the host plays. A game that has started has one."""
        return self.venue.stalkers[0]

    @property
    def time_limit(self) -> float | None:
        return self.setup.house.round_s

    @property
    def has_several_stalkers(self) -> bool:
        return len(self.venue.stalkers) > 1

    def stalkers_left(self) -> list[str]:
        return [stalker for stalker in self.venue.stalkers if self.in_play(stalker)]

    def call_stalker(self, stalker: str) -> str:
        """Return what to call a stalker in the middle of a sentence."""
        return self.who(stalker) if self.has_several_stalkers else "the stalker"

    def naming(self, stalker: str) -> dict[str, str]:
        """Return the field by which an input or a verdict names its stalker, if there are several."""
        return {"stalker": stalker} if self.has_several_stalkers else {}

    def retreat_key(self, stalker: str) -> str:
        """Return the key of a stalker's row in `retreats`. A lone stalker's is empty, as in format 1."""
        return stalker if self.has_several_stalkers else ONLY

    def retreat_of(self, player: str) -> Retreat | None:
        if not self.retreats or player not in self.venue.stalkers:
            return None
        return self.retreats.get(self.retreat_key(player))

    def in_play(self, player: str) -> bool:
        person = self.people[player]
        if person.role == "gone" or player in self.slain:
            return False
        return self.setup.extended or not person.escaped

    def victims_left(self) -> list[str]:
        return sorted(p for p, person in self.people.items() if person.role == "victim" and self.in_play(p))

    def role_holding(self, prop: str) -> str | None:
        holder = self.spots[prop].holder
        return self.people[holder].role if holder else None

    def within_who(self, since: float | None) -> bool:
        return since is not None and self.elapsed(since) <= self.setup.house.who_s

    def cannot_act(self, *players: str | None) -> Verdict | None:
        """Return the refusal if the round is not running or one of these players is out of play, or None."""
        if self.phase != "running":
            return NOT_RUNNING
        for player in players:
            if player and (refusal := self.out_of_play(player)):
                return refusal
        return None

    def out_of_play(self, player: str) -> Verdict | None:
        return None if self.in_play(player) else refuse("out_of_play", f"{self.who(player)} is out of play.")

    def see(self, player: str, at: str, door: str | None = None) -> None:
        """Record a player at a place, and at that door of it if one is given."""
        floor = self.venue.floor(at, self.people[player].floor, door)
        self.people.change(player, at=at, floor=floor, seen=self.t)

    def who(self, player: str) -> str:
        return self.venue.name(player, "players")

    def what(self, prop: str) -> str:
        return self.venue.name(prop, "props")

    def where(self, place: str) -> str:
        return self.venue.name(place, "places")

    def which(self, door: str) -> str:
        return self.venue.name(door, "doors")
