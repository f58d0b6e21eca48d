"""Inputs in the order of time. An undo and a late report are one mechanism: go back, and decide again."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import inf
from operator import attrgetter
from random import Random
from typing import Any

from hub.rules import enrolment
from hub.rules.game import ONLY, Game
from hub.rules.rows import Alert
from hub.rules.tables import Change
from hub.rules.verdict import Input, Verdict, refuse
from hub.storage import history
from hub.storage.entry import UNDECIDED, Entry
from hub.storage.store import Journal
from props.errors import InvalidInputError

IN_MEMORY = 1000
"""How many entries are kept at hand when a journal has the rest."""
MOST_TOLD = 5

TICK = {"do": "tick"}
VOID = refuse("void", "This was undone.")
RESULT_STANDS = refuse("result_stands", "The result is confirmed, and stands. Undo the confirmation first.")
TOO_LATE = refuse(
    "result_stands",
    "That came after the result was confirmed, and would change it. To count it, undo the confirmation "
    "and enter it again.",
)
NEVER_BACKDATED = ("help", "safe")
"""Dated before an all-clear, a call would be over as it arrived."""

Pacing = Callable[[Iterable[Entry]], Iterable[Entry]]
"""Hands on the entries of a long stretch of work, and may make it wait between them."""

_order = attrgetter("t", "line")


@dataclass
class Revision:
    """What one batch did to the timeline."""

    start: int
    before: list[Entry]
    """The entries from `start` on as they were, and as they are now."""
    minted: dict[str, int]
    after: list[Entry] = field(default_factory=list)
    new: list[Entry] = field(default_factory=list)
    revised: list[tuple[Entry, Entry]] = field(default_factory=list)
    """Old entries whose verdict or changes are now other: each as it was, and as it is."""

    @property
    def overturned(self) -> list[tuple[Entry, Entry]]:
        return [(was, now) for was, now in self.revised if _differ(was.verdict, now.verdict)]

    @property
    def changes(self) -> list[Change]:
        entries = chain(self.new, *self.revised)
        return [change for entry in entries for change in entry.changes]


class Timeline:
    def __init__(self, game: Game[Any], dice: Random, journal: Journal | None = None) -> None:
        self.game = game
        self.recent: list[Entry] = []
        self._dice = dice
        self._journal = journal
        self._paced: Pacing = iter
        self._by_line: dict[int, Entry] = {}
        self._held_from: tuple[float, int] = history.BEGINNING
        """`recent` has every entry from this (t, line) on."""
        if journal is not None:
            self._held_from, self.recent = history.newest(journal, game, IN_MEMORY)
            self._by_line = {entry.line: entry for entry in self.recent}

    def read(self, given: Input) -> None:
        """Raise InvalidInputError unless the input can be added."""
        self.game.read(given)
        if given["do"] == "undo":
            target = self.entry(given["line"])
            if target is None:
                raise InvalidInputError(f"line: there is no earlier input on line {given['line']} to undo.")
            if target.input["do"] == "undo":
                raise InvalidInputError(
                    f"line: line {target.line} is an undo, which stays. Send the input again."
                )

    def entry(self, line: int) -> Entry | None:
        return self._by_line.get(line) or (self._journal.entry(line) if self._journal else None)

    def after(self, t: float) -> list[Entry]:
        """Return the entries that count at `t` or later, in that order."""
        self._reach((t, 0))
        return self.recent[bisect_left(self.recent, (t, 0), key=_order) :]

    def add(self, batch: Sequence[Entry]) -> Revision:
        """Decide entries that have been read, and come sorted by time, and all that they disturb.

        Once a result is confirmed, an undo of an earlier line is refused, and so are late entries that would
        change the result.
        """
        if not self.game.phases[ONLY].confirmed:
            return self._add(batch, {})
        refused = {entry.line: RESULT_STANDS for entry in batch if self._undoes_the_result(entry)}
        result = self.game.standing()
        revision = self._add(batch, refused)
        confirmed_t = next((entry.t for entry in revision.before if _confirms(entry)), -inf)
        late = [entry for entry in batch if entry.t < confirmed_t]
        if not late or (self.game.phases[ONLY].confirmed and self.game.standing() == result):
            return revision
        self.retract(revision)
        refused |= {entry.line: TOO_LATE for entry in late if entry.input["do"] not in NEVER_BACKDATED}
        return self._add(batch, refused)

    def _undoes_the_result(self, entry: Entry) -> bool:
        if entry.input["do"] != "undo" or (target := self.entry(entry.input["line"])) is None:
            return False
        later = (other for other in self.after(target.t) if other.order > target.order)
        return target.input["do"] != "confirm_result" and any(map(_confirms, later))

    def _add(self, batch: Sequence[Entry], refused: Mapping[int, Verdict]) -> Revision:
        undone = {e.input["line"] for e in batch if e.input["do"] == "undo" and e.line not in refused}
        since = min([batch[0].order, *(target.order for line in undone if (target := self.entry(line)))])
        self._reach(since)
        latest = self.recent[-1].t if self.recent else -inf
        start = len(self.recent) if since[0] > latest else bisect_left(self.recent, since, key=_order)
        revision = Revision(start, self.recent[start:], dict(self.game.minted))
        late = [entry for entry in batch if entry.t < latest]
        batch = [*late[:1], *(entry._replace(together=True) for entry in late[1:]), *batch[len(late) :]]
        entries = sorted([*revision.before, *batch], key=_order)
        self._decide_all(entries, undone, refused, revision)
        if revision.before and (ids := _ids_by_arrival(entries, revision.after)):
            minted = self.game.minted
            self.retract(revision)
            revision, self.game.minted = Revision(start, revision.before, revision.minted), minted
            self._decide_all(
                [e._replace(ids=ids.get(e.line, e.ids)) for e in entries], undone, refused, revision
            )
        if late and not undone:
            self._tell_of_upset(revision, len(late) - 1)
        self._replace_tail(start, revision.after)
        return revision

    def retract(self, revision: Revision) -> None:
        """Take back the last batch, as if it had never come."""
        take_back(self.game, revision)
        for entry in revision.new:
            self._by_line.pop(entry.line, None)
        self._replace_tail(revision.start, revision.before)

    def copy(self, journal: Journal, paced: Pacing = iter) -> "Timeline":
        """A timeline to try things on, which reads older entries from its own connection to the journal."""
        twin = Timeline(self.game.copy(), self._dice)
        twin.recent, twin._by_line = self.recent.copy(), self._by_line.copy()
        twin._journal, twin._held_from, twin._paced = journal, self._held_from, paced
        return twin

    def trim(self) -> None:
        """Forget old entries that the journal has."""
        if len(self.recent) > IN_MEMORY * 1.25:
            for entry in self.recent[:-IN_MEMORY]:
                del self._by_line[entry.line]
            del self.recent[:-IN_MEMORY]
            self._held_from = self.recent[0].order

    def _decide_all(
        self, entries: list[Entry], undone: set[int], refused: Mapping[int, Verdict], revision: Revision
    ) -> None:
        for entry in self._paced(reversed(revision.before)):
            self.game.rewind(entry.changes)
        try:
            for entry in self._paced(entries):
                is_void = entry.void or entry.line in undone
                self._decide(
                    entry,
                    VOID if is_void else refused.get(entry.line) or self._lasting_refusal(entry),
                    revision,
                )
        except Exception:
            self.game.rewind(self.game.trail)
            self.retract(revision)
            raise

    def _lasting_refusal(self, entry: Entry) -> Verdict | None:
        """An old entry's refusal, if no going back may turn it into something that nobody now means."""
        verdict = entry.verdict
        if verdict.ok or verdict is UNDECIDED or entry.receipt.ok:
            return None
        lasts = verdict.code == RESULT_STANDS.code or entry.input["do"] in self.game.stay_refused
        return verdict if lasts else None

    def _decide(self, entry: Entry, refusal: Verdict | None, revision: Revision) -> None:
        """Decide one entry. With a refusal, that is its verdict, and to the rules only time passes."""
        game, void = self.game, refusal is VOID
        game.trail.clear()
        is_new = entry.verdict is UNDECIDED
        given = entry.input
        if is_new:
            game.t = entry.t
            given = game.prepare(enrolment.caught(game, given), self._dice)
        verdict = game.decide(entry.t, TICK if refusal else given, entry.ids)
        verdict, changes, ids = refusal or verdict, tuple(game.trail), tuple(game.input_ids)
        if is_new:
            entry = entry._replace(input=given, verdict=verdict, changes=changes, ids=ids)
            revision.new.append(entry)
        elif verdict != entry.verdict or changes != entry.changes:
            was = entry
            first = entry.receipt if entry.receipt != verdict else None
            entry = entry._replace(verdict=verdict, changes=changes, ids=ids, void=void, first=first)
            revision.revised.append((was, entry))
        revision.after.append(entry)

    def _tell_of_upset(self, revision: Revision, last_late: int) -> None:
        if not (overturned := revision.overturned):
            return
        cause = revision.new[last_late]
        told = [
            f"line {was.line} was “{was.verdict.message}” and is now “{now.verdict.message}”"
            for was, now in overturned[:MOST_TOLD]
        ]
        if rest := overturned[MOST_TOLD:]:
            told.append(f"and {len(rest)} more, up to line {max(now.line for _, now in rest)}")
        message = f"Line {cause.line} came late and changed what followed it: {'; '.join(told)}."
        marked = cause._replace(upset=Alert("verdict_changed", message, cause.t))
        revision.new[last_late] = revision.after[revision.after.index(cause)] = marked
        history.keep_for_good(self.game, marked)

    def _replace_tail(self, start: int, entries: list[Entry]) -> None:
        self.recent[start:] = entries
        for entry in entries:
            self._by_line[entry.line] = entry
        if self.recent:
            self.game.t = self.recent[-1].t

    def _reach(self, since: tuple[float, int]) -> None:
        if self._journal is not None and since < self._held_from:
            older = list(self._paced(self._journal.in_time(self.game, since, self._held_from)))
            self.recent[:0] = older
            self._by_line.update((entry.line, entry) for entry in older)
            self._held_from = since


def take_back(game: Game[Any], revision: Revision) -> None:
    """Make a game, or a copy of it, as it was before its last revision."""
    for entry in reversed(revision.after):
        game.rewind(entry.changes)
    for entry in revision.before:
        game.forward(entry.changes)
    for entry in revision.new:
        game.alerts.restore(history.upset_key(entry), None)
    game.minted = dict(revision.minted)


def _ids_by_arrival(entries: list[Entry], decided: list[Entry]) -> dict[int, tuple[str, ...]] | None:
    """The ids that each line should have, if going back has given out new ones in the order of time."""
    pairs = zip(entries, decided, strict=True)
    fresh = [(was, given) for was, now in pairs for given in now.ids[len(was.ids) :]]
    in_turn = sorted(fresh, key=lambda pair: pair[0].line)
    if in_turn == fresh:
        return None
    spare = [given for _, given in fresh]
    ids: dict[int, tuple[str, ...]] = {}
    for entry, given in in_turn:
        earliest = next(other for other in spare if other.rpartition("-")[0] == given.rpartition("-")[0])
        spare.remove(earliest)
        ids[entry.line] = (*ids.get(entry.line, entry.ids), earliest)
    return ids


def _confirms(entry: Entry) -> bool:
    """Return whether this is the entry by which the result stands."""
    return entry.input["do"] == "confirm_result" and any(
        c.table == "phase" and c.new.confirmed for c in entry.changes
    )


def _differ(one: Verdict, other: Verdict) -> bool:
    return (one.ok, one.code, one.detail) != (other.ok, other.code, other.detail)
