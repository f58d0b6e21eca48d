"""Ship's tables, and what many of its rules ask of them."""

from collections.abc import Container, Iterable
from datetime import datetime

from hub.games.ship.model import Voyage
from hub.games.ship.rules import rows
from hub.games.ship.rules.hours import Hours
from hub.rules.game import Game
from hub.rules.rows import Moment
from hub.rules.shared import name_of
from hub.rules.verdict import NOT_RUNNING, Verdict, refuse

NOT_PLAYED = "staff:"
"""Begins the writer or reader of a letter who is not played. The rest is their name."""


class Aboard(Game[Voyage]):
    """The state of a voyage, with the questions that several rules ask of it. `Ship` adds the rules."""

    def __init__(self, file: Voyage) -> None:
        super().__init__(file)
        self.health = self.table("health", rows.Health)
        self.visits = self.table("visits", rows.Visit)
        self.sightings = self.table("sightings", rows.Sighting)
        self.items = self.table("items", rows.Item)
        self.deposits = self.table("deposits", rows.Deposit)
        self.requests = self.table("requests", rows.Request)
        self.letters = self.table("letters", rows.Letter)
        self.mailboxes = self.table("mailboxes", rows.Mailbox)
        self.filed = self.table("filed", rows.Filed)
        """Each player's letters in turn, as `ada/0`, `ada/1`…, so that no view searches everyone's mail."""
        self.blocks = self.table("blocks", rows.Block)
        self.block_presses = self.table("block_presses", rows.BlockPress)
        """By reader and thread. Pages name these, since a key of `blocks` has the writer in it."""
        self.reports = self.table("reports", rows.Report)
        self.rounds = self.table("rounds", rows.Round)
        self.challenges = self.table("challenges", rows.Challenge)
        self.declined = self.table("declined", Moment)
        self.fights = self.table("fights", rows.Fight)
        self.fighters = self.table("fighters", rows.Fighter)
        self.notices = self.table("notices", rows.Notice)
        self.purses = self.table("purses", rows.Purse)
        self.payments = self.table("payments", rows.Payment)
        self.diaries = self.table("diaries", rows.Diary)
        self.diary_entries = self.table("diary_entries", rows.DiaryEntry)
        """Each player's entries in turn, keyed like `filed`."""
        self.confidences = self.table("confidences", rows.Confidence)
        self.departures = self.table("departures", rows.Departure)
        self.plots = self.table("plots", rows.Plot)
        """The letters from staff that wait for their time."""

    def name(self, player: str) -> str:
        """Return the name of a player, of one who has left, or of a person who is not played."""
        if player.startswith(NOT_PLAYED):
            return player.removeprefix(NOT_PLAYED)
        if player in self.departures and player not in self.setup.players:
            return self.departures[player].name
        return name_of(self, player)

    def time_of(self, moment: datetime) -> float:
        """Return the `t` of a moment on the ship's clock."""
        return self.setup.timestamp(moment) - self.file.timestamp(self.file.starts)

    @property
    def locked_until(self) -> float | None:
        """The `t` before which nobody may play, if the file asks for that."""
        return self.time_of(self.setup.starts) if self.setup.locked_until_start else None

    @property
    def is_locked(self) -> bool:
        return self.locked_until is not None and self.t < self.locked_until

    def dismiss_alerts(self, prefix: str, spared: Container[str] = ()) -> None:
        """Dismiss the alerts whose ids are this prefix and a time."""
        for alert in sorted(key for key in self.alerts if key.rpartition(":")[0] == prefix):
            if alert not in self.dismissed and alert not in spared:
                self.dismissed.put(alert, Moment(self.t))

    def local_time(self, t: float) -> datetime:
        # The hub's clock counts from the first `starts`, so an edit of it must not shift the hours.
        return self.file.local_time(t).astimezone(self.setup.zone)

    @property
    def central_hours(self) -> Hours:
        return Hours(self.setup.central_hours, self.local_time)

    @property
    def quiet_hours(self) -> Hours:
        return Hours(self.setup.quiet_hours, self.local_time)

    @property
    def central_is_open(self) -> bool:
        return self.central_hours.hold(self.t)

    @property
    def is_quiet(self) -> bool:
        return self.quiet_hours.hold(self.t)

    def cannot_act(self, player: str) -> Verdict | None:
        """Return a refusal if the game is not running, or the player is off-line or unconscious."""
        return NOT_RUNNING if self.phase != "running" else self.unfit([player])

    def unfit(self, players: Iterable[str]) -> Verdict | None:
        """Return a refusal if any of these players is off-line, or else if any is unconscious."""
        ordered = sorted(players)
        for player in ordered:
            if not self.health[player].online:
                return refuse("offline", f"{self.name(player)} is off-line, with the badge off.")
        for player in ordered:
            if self.health[player].hp == 0:
                return refuse("unconscious", f"{self.name(player)} is unconscious, and needs a game master.")
        return None

    def owns(self, player: str, item: str) -> bool:
        return item in self.items and self.items[item].owner == player

    def wears(self, player: str, item: str) -> bool:
        """Return whether the item is directly on the player's person."""
        return self.owns(player, item) and self.items[item].within == "person"

    def carries(self, player: str, item: str) -> bool:
        """Return whether the item is on the player's person, or in a bag that is."""
        return self.owns(player, item) and self.whereabouts(item) == "person"

    def whereabouts(self, item: str) -> str:
        """Return `person`, `room`, `safe`, or "" for an unfound item. A packed one is with its bag."""
        within = self.items[item].within
        return self.items[within].within if within in self.items else within

    def contents(self, bag: str) -> list[str]:
        return sorted(item_id for item_id, item in self.items.items() if item.within == bag)

    def move(self, item: str, owner: str, within: str, receipt: str | None = None) -> None:
        """Give an item this owner and envelope. A bag's contents change owner with it."""
        self.items.change(item, owner=owner, within=within, receipt=receipt, at=None)
        if self.items[item].bag:
            for packed in self.contents(item):
                self.items.change(packed, owner=owner)

    def is_fighting(self, player: str) -> bool:
        """Return whether the player is in a fight on phones, or in a challenge to one."""
        challenged = any(challenge.to == player for challenge in self.challenges.values())
        return challenged or player in self.challenges or player in self.fighters
