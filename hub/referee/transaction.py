"""Reading and changing the game with no other input in between."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from hub.referee.clock import Clock
from hub.referee.timeline import NEVER_BACKDATED, Revision, Timeline
from hub.rules.game import Game
from hub.rules.verdict import Input
from hub.storage.entry import Entry
from hub.storage.store import Held, Journal, Shifts
from props.errors import InvalidInputError


class Arrival(NamedTuple):
    t: float
    input: Input
    sender: str
    key: str | None = None
    heard: float | None = None


class Transaction:
    """What `Referee.transact` hands to its work. All that is done through it goes to the disk in one write.

    Several threads' work can share one transaction, so `game` may hold inputs that are not yet stored.
    """

    def __init__(
        self, timeline: Timeline, journal: Journal, clock: Clock, held: Mapping[str, Held], last_line: int
    ) -> None:
        self.game = timeline.game
        """The live game. Read it; change it only by `submit`."""
        self.clock = clock
        self.held = held
        self.last_line = last_line
        self.revisions: list[Revision] = []
        self.is_news = False
        """Whether anything that pages show has changed."""
        self._timeline = timeline
        self._journal = journal
        self._lines_by_key: dict[str, int] = {}

    @property
    def journal(self) -> Journal:
        """The journal to read, with this transaction's lines in it."""
        self._journal.writer.apply()
        return self._journal

    def snapshot(self) -> Game[Any]:
        """Return a copy of the game, with `t` set to now."""
        game = self.game.copy()
        game.t = self.clock.now()
        return game

    def find(self, key: str | None) -> Entry | None:
        """Return the entry of the input that had this key, if there was one."""
        line = key and (self._lines_by_key.get(key) or self._journal.writer.keys.line_of(key))
        return self._timeline.entry(line) if line else None

    def submit(
        self, given: Input, sender: str = "gm", key: str | None = None, t: float | None = None
    ) -> Entry:
        """Decide one input and return its entry, or the old entry if `key` has been seen.

        With `t`, it is a late report: it counts at that moment, but within this round and never before the
        sender's last input. Raises InvalidInputError.
        """
        if repeat := self.find(key):
            return repeat
        self._timeline.read(given)
        now, counts_now = self.clock.now(), (*NEVER_BACKDATED, *self.game.never_backdated)
        if t is None or given["do"] in counts_now:
            return self.decide([Arrival(now, given, sender, key)])[0]
        t = self._within_round(t)
        for entry in self._timeline.after(t):
            if entry.sender == sender and entry.input["do"] not in counts_now:
                t = entry.t
        return self.decide([Arrival(t, given, sender, key, heard=now)])[0]

    def decide(self, arrivals: Sequence[Arrival]) -> list[Entry]:
        """Decide inputs that are known to be readable, and return each one's entry: for a repeat, the old."""
        known: dict[object, Entry] = {}
        batch: list[Entry] = []
        for arrival in sorted(arrivals, key=attrgetter("t")):
            if (name := arrival.key or id(arrival)) not in known:
                if (entry := self.find(arrival.key)) is None:
                    t, given, sender, key, heard = arrival
                    entry = Entry(self.last_line + len(batch) + 1, t, given, sender, key, heard=heard)
                    batch.append(entry)
                known[name] = entry
        decided = {entry.line: entry for entry in self._add(batch)} if batch else {}
        entries = (known[arrival.key or id(arrival)] for arrival in arrivals)
        return [decided.get(entry.line, entry) for entry in entries]

    def hold(self, node: str, given: Input, key: str) -> None:
        """Keep a report whose time is not known, until the game master rules on it."""
        if key not in self.held:
            self._keep(Held(len(self.held) + 1, key, node, given, self.clock.now(), None))

    def rule_on(self, held_id: int, count: bool, t: float | None = None) -> Entry | None:
        """Count a held report, at `t` or now, or else discard it. A second ruling changes nothing."""
        report = next((report for report in self.held.values() if report.id == held_id), None)
        if report is None:
            raise InvalidInputError(f"There is no held report {held_id}.")
        if report.ruling is None:
            if count:
                when = self.clock.now() if t is None else self._within_round(t)
                self.decide([Arrival(when, report.input, f"node:{report.node}", report.key)])
            self._keep(report._replace(ruling="counted" if count else "discarded"))
        return self.find(report.key)

    def save_facts(self, **facts: Any) -> None:
        """Store JSON values by name, for `Journal.fact` to read."""
        self._journal.stage(facts=facts)

    def save_shifts(self, shifts: Shifts) -> None:
        """Store how the nodes' clocks stand to the round's."""
        self._journal.stage(shifts=shifts)

    def save_clock(self) -> None:
        """Store what a restarted hub needs to go on with the round's time."""
        self.save_facts(clock=self.clock.mark())

    def learn_time(self, t: float) -> None:
        """Move the round's time on to `t`, and take it as certain."""
        self.clock.learn(t)
        self.is_news = True
        self.save_clock()

    def _within_round(self, t: float) -> float:
        return min(max(round(t, 3), self._journal.opened_t), self.clock.now())

    def _keep(self, report: Held) -> None:
        self._journal.stage(held=[report])
        self.held = {**self.held, report.key: report}
        self.is_news = True

    def _add(self, batch: list[Entry]) -> list[Entry]:
        revision = self._timeline.add(batch)
        try:
            self._journal.stage(revision.new, [now for _, now in revision.revised])
        except Exception:
            self._timeline.retract(revision)
            raise
        self.revisions.append(revision)
        self.last_line += len(batch)
        self.is_news = True
        for entry in batch:
            if entry.key:
                self._lines_by_key[entry.key] = entry.line
        return revision.new
