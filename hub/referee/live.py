"""The referee of a live game."""

import threading
from collections.abc import Callable, Sequence
from operator import attrgetter
from random import SystemRandom
from typing import Any, NamedTuple

from hub.referee.clock import Clock
from hub.referee.timeline import TICK, Revision, Timeline
from hub.rules.game import Game
from hub.rules.verdict import Input
from hub.storage import history
from hub.storage.entry import Entry
from hub.storage.store import Held, Journal, Shifts, StorageError
from props.errors import InvalidInputError


class Arrival(NamedTuple):
    t: float
    input: Input
    sender: str
    key: str | None = None


class Referee:
    """Decides one batch at a time, on the caller's thread, and returns only once that is on the disk.

    Every method takes `lock`. Hold it yourself to read `game` or `journal`, and let go quickly: a tap may
    be waiting. For anything longer, take a `snapshot`.
    """

    def __init__(self, journal: Journal, clock: Clock | None = None) -> None:
        self.lock = threading.RLock()
        self.clock = clock or Clock()
        self.version = 0
        """Grows with each change, for those who poll."""
        self.fault: str | None = None
        """Why the last write failed, if it did."""
        self._watchers: list[Callable[[Revision], None]] = []
        self.take_up(journal)

    def take_up(self, journal: Journal) -> None:
        """Go on with the round in this journal."""
        game = history.reopen(journal)
        with self.lock, journal.reading():
            self._timeline = Timeline(game, SystemRandom(), journal)
            self.journal, self.game = journal, game
            self.round: str = journal.fact("round")
            self.opened_t: float = journal.fact("opened_t")
            self.last_line = journal.last_line()
            self.held = {report.key: report for report in journal.held()}
            self.clock.resume(journal.fact("clock"), game.t)
            self.version += 1
            self.save_clock()

    def watch(self, watcher: Callable[[Revision], None]) -> None:
        """Hear of each batch once it is stored. The sender still waits, so only make a note of it."""
        self._watchers.append(watcher)

    def snapshot(self) -> Game[Any]:
        """Your own copy of the game as it is now."""
        with self.lock:
            game = self.game.copy()
            game.t = self.clock.now()
            return game

    def read(self, given: Input) -> None:
        with self.lock:
            self._timeline.read(given)

    def submit(self, given: Input, sender: str = "gm", key: str | None = None, **also: Any) -> Entry:
        """Decide an input that happens now. Raises InvalidInputError or StorageError."""
        with self.lock:
            if key and (repeat := self.journal.find(key)):
                return repeat
            self._timeline.read(given)
            return self.decide([Arrival(self.clock.now(), given, sender, key)], **also)[0]

    def decide(self, arrivals: Sequence[Arrival], **also: Any) -> list[Entry]:
        """The entry of each arrival, which for a repeat is the old one. The inputs must be readable.

        `also` is stored in the same transaction: see `Journal.write`.
        """
        with self.lock:
            known: dict[object, Entry] = {}
            batch: list[Entry] = []
            for arrival in sorted(arrivals, key=attrgetter("t")):
                if (name := arrival.key or id(arrival)) not in known:
                    entry = self.journal.find(arrival.key) if arrival.key else None
                    if entry is None:
                        batch.append(entry := Entry(self.last_line + len(batch) + 1, *arrival))
                    known[name] = entry
            decided = {entry.line: entry for entry in self._commit(batch, also)} if batch else {}
            entries = (known[arrival.key or id(arrival)] for arrival in arrivals)
            return [decided.get(entry.line, entry) for entry in entries]

    def preview_undo(self, line: int) -> tuple[list[tuple[Entry, Entry]], Game[Any]]:
        """The verdicts that undoing a line would change, each as it is and would be, and the game then."""
        given = {"do": "undo", "line": line}
        with self.lock:
            self._timeline.read(given)
            revision = self._timeline.add([Entry(self.last_line + 1, self.clock.now(), given)])
            try:
                return revision.overturned, self.game.copy()
            finally:
                self._timeline.retract(revision)

    def hold(self, node: str, given: Input, key: str) -> None:
        """Keep a report whose time is not known, until the game master rules on it."""
        with self.lock:
            if key not in self.held:
                report = Held(len(self.held) + 1, key, node, given, self.clock.now(), None)
                self._write(held=[report])
                self.held[key] = report
                self.version += 1

    def rule_on(self, held_id: int, count: bool, t: float | None = None) -> Entry | None:
        """Count a held report, at `t` or now, or else discard it. A second ruling changes nothing."""
        with self.lock:
            report = next((report for report in self.held.values() if report.id == held_id), None)
            if report is None:
                raise InvalidInputError(f"There is no held report {held_id}.")
            if report.ruling is None:
                report = report._replace(ruling="counted" if count else "discarded")
                if count:
                    when = self.clock.now() if t is None else min(max(t, self.opened_t), self.clock.now())
                    self.decide(
                        [Arrival(when, report.input, f"node:{report.node}", report.key)], held=[report]
                    )
                else:
                    self._write(held=[report])
                self.held[report.key] = report
                self.version += 1
            return self.journal.find(report.key)

    def run_timers(self) -> None:
        """Put a `tick` in the journal if a timer has run out, and not otherwise."""
        with self.lock:
            deadline = self.game.deadline()
            if deadline is not None and self.clock.now() > deadline:
                self.submit(TICK, "hub")

    def save_clock(self, shifts: Shifts | None = None) -> None:
        with self.lock:
            self._write(facts={"clock": self.clock.mark()}, shifts=shifts)

    def learn_time(self, t: float) -> None:
        with self.lock:
            self.clock.learn(t)
            self.version += 1
            self.save_clock()

    def _commit(self, batch: list[Entry], also: dict[str, Any]) -> list[Entry]:
        revision = self._timeline.add(batch)
        try:
            self._write(revision.new, [now for _, now in revision.revised], **also)
        except Exception:
            self._timeline.retract(revision)
            raise
        self.last_line += len(batch)
        self.version += 1
        self._timeline.trim()
        for watcher in self._watchers:
            watcher(revision)
        return revision.new

    def _write(self, *entries: Sequence[Entry], **also: Any) -> None:
        try:
            self.journal.write(*entries, **also)
        except StorageError as error:
            self.fault = str(error)
            raise
        self.fault = None
