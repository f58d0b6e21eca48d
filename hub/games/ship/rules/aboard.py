"""Ship's tables, and what many of its rules ask of them."""

from collections.abc import Iterable
from datetime import datetime

from hub.games.ship.model import Voyage
from hub.games.ship.rules import rows
from hub.games.ship.rules.hours import Hours
from hub.rules.game import Game
from hub.rules.rows import Moment
from hub.rules.shared import name_of
from hub.rules.verdict import NOT_RUNNING, Verdict, refuse


class Aboard(Game[Voyage]):
    def __init__(self, file: Voyage) -> None:
        super().__init__(file)
        self.health = self.table("health", rows.Health)
        self.visits = self.table("visits", rows.Visit)
        self.items = self.table("items", rows.Item)
        self.deposits = self.table("deposits", rows.Deposit)
        self.requests = self.table("requests", rows.Request)
        self.letters = self.table("letters", rows.Letter)
        self.mailboxes = self.table("mailboxes", rows.Mailbox)
        self.filed = self.table("filed", rows.Filed)
        """Each player's letters in turn, as `ada/0`, `ada/1`…, so that no view searches everyone's mail."""
        self.blocks = self.table("blocks", rows.Block)
        self.reports = self.table("reports", rows.Report)
        self.rounds = self.table("rounds", rows.Round)
        self.challenges = self.table("challenges", rows.Challenge)
        self.declined = self.table("declined", Moment)
        self.fights = self.table("fights", rows.Fight)
        self.fighters = self.table("fighters", rows.Fighter)
        self.notices = self.table("notices", rows.Notice)

    def name(self, player: str) -> str:
        return name_of(self, player)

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
        """The three checks that come first for an action that names a player."""
        return NOT_RUNNING if self.phase != "running" else self.unfit([player])

    def unfit(self, players: Iterable[str]) -> Verdict | None:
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
        """Whether it is directly on the person."""
        return self.owns(player, item) and self.items[item].within == "person"

    def carries(self, player: str, item: str) -> bool:
        """Whether it is on the person, or in a bag that is."""
        return self.owns(player, item) and self.whereabouts(item) == "person"

    def whereabouts(self, item: str) -> str:
        """One of `person`, `room` and `safe`. A bag's contents are wherever the bag is."""
        within = self.items[item].within
        return self.items[within].within if within in self.items else within

    def contents(self, bag: str) -> list[str]:
        return sorted(item_id for item_id, item in self.items.items() if item.within == bag)

    def move(self, item: str, owner: str, within: str, receipt: str | None = None) -> None:
        self.items.change(item, owner=owner, within=within, receipt=receipt)
        if self.items[item].bag:
            for packed in self.contents(item):
                self.items.change(packed, owner=owner)

    def is_fighting(self, player: str) -> bool:
        """Whether a fight on phones is open for them. It opens with the challenge."""
        challenged = any(challenge.to == player for challenge in self.challenges.values())
        return challenged or player in self.challenges or player in self.fighters
