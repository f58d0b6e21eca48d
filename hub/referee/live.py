"""The referee of a live game."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import copy_context
from random import SystemRandom
from typing import Any, Generic, NamedTuple, TypeVar

from hub.referee.clock import Clock
from hub.referee.events import Listeners, RoundBegun, Stored
from hub.referee.right_of_way import RightOfWay
from hub.referee.timeline import TICK, Revision, Timeline, take_back
from hub.referee.transaction import Arrival, Transaction
from hub.referee.write_queue import WriteQueue
from hub.rules.game import Game
from hub.rules.verdict import Input, Verdict
from hub.storage import history
from hub.storage.entry import Entry
from hub.storage.errors import StorageError
from hub.storage.store import Held, Journal
from props.gamefile import GameFile

Result = TypeVar("Result")


class Preview(NamedTuple):
    """What an undo would do."""

    verdict: Verdict
    """The undo's own."""
    overturned: list[tuple[Entry, Entry]]
    """The entries whose verdicts would change, each as it is and as it would be."""
    game: Game[Any]


class _Job(Generic[Result]):
    """One thread's work. Another thread may run it, with this one's context variables."""

    result: Result

    def __init__(self, work: Callable[[Transaction], Result]) -> None:
        self.error: BaseException | None = None
        self._work, self._context = work, copy_context()

    def run(self, transaction: Transaction) -> None:
        try:
            self.result = self._context.run(self._work, transaction)
        except Exception as error:
            self.error = error


class Referee:
    """Decides inputs and stores them. Any thread may call any method.

    A write returns only once it is on the disk, and all who are waiting share one sync. A read sees only
    what is stored, and does not wait for the disk.

    `round`, `setup`, `last_line`, `held`, `version` and `fault` may be read at any time; within `query`
    they agree with the game. `game` and `journal` are only for code that knows that no other thread runs.
    """

    def __init__(self, journal: Journal, clock: Clock | None = None) -> None:
        self.clock = clock or Clock()
        self.version = 0
        """Grows with each change, for those who poll."""
        self.fault: str | None = None
        """Why the last write failed, if it did."""
        self.right_of_way = RightOfWay()
        self.on_stored: Listeners[Stored] = Listeners()
        self.on_round_begun: Listeners[RoundBegun] = Listeners()
        self._game_lock = threading.RLock()
        self._reader_lock = threading.RLock()
        self._queue: WriteQueue[_Job[Any]] = WriteQueue(self._run)
        self._unstored: list[Revision] = []
        """What `game` already holds, while it is on its way to the disk."""
        self._take_up(journal)

    def snapshot(self) -> Game[Any]:
        """Your own copy of the game, with `t` set to now."""
        with self._game_lock:
            game = self.game.copy()
            for revision in reversed(self._unstored):
                take_back(game, revision)
            game.t = self.clock.now()
            return game

    def query(self, read: Callable[[Game[Any]], Result]) -> Result:
        """Return `read(game)`. Taps wait meanwhile, so be quick, change nothing and keep no table."""
        with self._game_lock:
            return read(self.snapshot() if self._unstored else self.game)

    def query_journal(self, read: Callable[[Journal], Result]) -> Result:
        """Return `read(journal)`, which must be a finished value and no iterator. No tap waits for it."""
        with self._reader_lock:
            return read(self.journal.reader)

    def transact(self, work: Callable[[Transaction], Result], *, patient: bool = False) -> Result:
        """Run `work` with no other input in between, store what it did, and return its result.

        It may run on another thread, with the caller's context variables. It must take no lock that a
        caller of the referee may hold. If it raises, so does this, and what it had submitted by then stays.
        Raises StorageError if the disk refuses; nothing is kept then.
        `patient` is for a press that may wait a moment for others, and gives way to taps and calls for help.
        """
        self._queue.put(job := _Job(work), patient)
        if job.error:
            raise job.error
        return job.result

    def submit(
        self, given: Input, sender: str = "gm", key: str | None = None, t: float | None = None
    ) -> Entry:
        """Decide and store one input: see `Transaction.submit`. Raises InvalidInputError or StorageError."""
        return self.transact(lambda transaction: transaction.submit(given, sender, key, t))

    def decide(self, arrivals: Sequence[Arrival]) -> list[Entry]:
        """Decide and store readable inputs, each at its own time: see `Transaction.decide`."""
        return self.transact(lambda transaction: transaction.decide(arrivals))

    def rule_on(self, held_id: int, count: bool, t: float | None = None) -> Entry | None:
        """Count or discard a held report: see `Transaction.rule_on`."""
        return self.transact(lambda transaction: transaction.rule_on(held_id, count, t))

    def save_facts(self, **facts: Any) -> None:
        """Store JSON values by name in this round's journal."""
        self.transact(lambda transaction: transaction.save_facts(**facts))

    def preview(self, line: int) -> Preview:
        """Work out what undoing a line would do, on a copy. Raises InvalidInputError if there is none."""
        given = {"do": "undo", "line": line}
        with self._queue.paused(), self._game_lock:
            undo = Entry(self.last_line + 1, self.clock.now(), given)
            frozen = self.journal.frozen()
            timeline = self._timeline.copy(frozen, self.right_of_way.giving_way)
        with frozen:
            timeline.read(given)
            revision = timeline.add([undo])
        return Preview(revision.new[0].verdict, revision.overturned, timeline.game)

    def run_timers(self) -> None:
        """Put a `tick` in the journal if a timer has run out, and not otherwise."""

        def is_due(game: Game[Any]) -> bool:
            return (deadline := game.deadline()) is not None and self.clock.now() > deadline

        if self.query(is_due):
            self.transact(lambda transaction: is_due(transaction.game) and transaction.submit(TICK, "hub"))

    def change_round(self, begin: Callable[[Game[Any], Journal], AbstractContextManager[Journal]]) -> None:
        """Go on in a new journal. `begin(game, journal)` gives a context that makes it.

        No input is decided meanwhile. If anything raises, this round goes on as it was.
        """
        with self._queue.paused():
            old = self.journal
            with begin(self.game, old) as journal:
                self._take_up(journal)
            with self._reader_lock:
                old.close()
            with self._game_lock:
                self.on_round_begun.emit(RoundBegun(self.round, journal.opened_t))

    def save_snapshot(self) -> None:
        """Store a snapshot of the rows, if that will speed a restart up. Raises StorageError."""
        with self.query_journal(Journal.frozen) as journal:
            snapshot = history.next_snapshot(journal)
            last_times = snapshot and (snapshot.last_line, journal.last_times())

        def save(transaction: Transaction) -> None:
            if self.journal.path == journal.path:
                transaction.save_facts(snapshot=snapshot, last_times=last_times)

        if snapshot:
            self.transact(save)

    def sync_mark(self) -> None:
        """Put on the disk the mark of how far the hub has answered. No tap waits for it."""
        self.journal.mark.sync()

    def close(self) -> None:
        """Close the journal, once the write that is under way has ended."""
        with self._queue.paused(), self._reader_lock:
            self.journal.close()

    def hold(self, node: str, given: Input, key: str) -> None:
        """Keep a report for the game master to rule on: see `Transaction.hold`."""
        self.transact(lambda transaction: transaction.hold(node, given, key))

    def learn_time(self, t: float) -> None:
        """Move the round's time on to `t`, and take it as certain."""
        self.transact(lambda transaction: transaction.learn_time(t))

    def _take_up(self, journal: Journal) -> None:
        """Go on with the round in this journal. All that can fail comes before anything is changed."""
        game = history.reopen(journal)
        with journal.reading():
            timeline = Timeline(game, SystemRandom(), journal)
            setup, round_id, last_line = game.setup, journal.fact("round"), journal.last_line()
            held = {report.key: report for report in journal.held()}
            clock = self.clock.resumed(journal.fact("clock"), game.t)
        journal.write(facts={"clock": clock.mark()})
        with self._game_lock:
            self._timeline, self.journal, self.game = timeline, journal, game
            self.clock.shift, self.clock.sure = clock.shift, clock.sure
            self.setup: GameFile = setup
            self.round: str = round_id
            self.round_number = int(journal.path.stem)
            self.last_line = last_line
            self.held: Mapping[str, Held] = held
            self.version += 1

    def _run(self, jobs: list[_Job[Any]]) -> None:
        transaction = Transaction(self._timeline, self.journal, self.clock, self.held, self.last_line)
        try:
            with self._game_lock:
                self._unstored = transaction.revisions
                for job in jobs:
                    job.run(transaction)
            if self.journal.write():
                self.fault = None
        except BaseException as error:
            self.journal.writer.discard()
            with self._game_lock:
                while self._unstored:
                    self._timeline.retract(self._unstored.pop())
            if isinstance(error, StorageError):
                self.fault = str(error)
            for job in jobs:
                job.error = error
        else:
            self._publish(transaction)

    def _publish(self, transaction: Transaction) -> None:
        with self._game_lock:
            self._unstored = []
            self.setup, self.last_line, self.held = self.game.setup, transaction.last_line, transaction.held
            self.version += transaction.is_news
            self._timeline.trim()
            for revision in transaction.revisions:
                self.on_stored.emit(Stored(self.round, revision, self.game))
