"""A stored game as it was, from its changes alone. No rule is run, so it opens as it ended."""

from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from pydantic_core import from_json

from hub.rules import blank_game
from hub.rules.game import Game
from hub.storage.entry import Entry, read_changes
from hub.storage.store import Journal
from props.gamefile import parse_game

BEGINNING = (-inf, 0)
END = (inf, 0)
SNAPSHOT_EVERY = 3000
LEFT_OUT = 1000
"""How many of the newest lines a snapshot leaves out, so that few corrections reach back into it."""


class Snapshot(NamedTuple):
    """Every row as it stood before some `t`, so that a restart reads only the changes from there on."""

    before_t: float
    last_line: int
    """The journal's, when this was taken."""
    first_left: int
    """The lowest line that it leaves out."""
    rows: list[tuple[str, str, Any]]


def reopen(journal: Journal) -> Game[Any]:
    """Return the game as it stands after the last entry."""
    with journal.reading():
        game = _blank(journal)
        snapshot = _snapshot(journal)
        rows = _rows_before(journal, snapshot, inf)
        for (table, key), row in rows.items():
            game.restore(table, key, game.tables[table].read_row(row))
        for entry in journal.noted():
            keep_for_good(game, entry)
        game.t = journal.latest_t(after=snapshot.first_left - 1)
        if game.t == -inf:
            game.t = journal.opened_t
        return game


def next_snapshot(journal: Journal) -> Snapshot | None:
    """Return a newer snapshot to store as the fact `snapshot`, if one is worth it.

    The journal must be frozen.
    """
    with journal.reading():
        old, last_line = _snapshot(journal), journal.last_line()
        if last_line - old.last_line < SNAPSHOT_EVERY or not (cut := journal.order_from_end(LEFT_OUT)):
            return None
        rows = [(*place, row) for place, row in _rows_before(journal, old, cut[0]).items() if row is not None]
        return Snapshot(cut[0], last_line, journal.first_line_from(cut[0]), rows)


def newest(journal: Journal, game: Game[Any], count: int) -> tuple[tuple[float, int], list[Entry]]:
    """Return a (t, line) that has at most `count` entries after it, and every entry from there on.

    Only the lines that the snapshot leaves out are read.
    """
    snapshot = _snapshot(journal)
    since = max(journal.order_from_end(count, snapshot.first_left) or BEGINNING, (snapshot.before_t, 0))
    return since, list(journal.in_time(game, since, END, snapshot.first_left))


def opening(journal: Journal) -> Game[Any]:
    """Return the game before its first entry."""
    with journal.reading():
        game = _blank(journal)
        game.forward(read_changes(journal.fact("opening"), game))
        game.t = journal.fact("opened_t")
        return game


def walk(journal: Journal) -> Iterator[tuple[Entry, Game[Any]]]:
    """Yield each entry in the order of time, with the game just after it. It is one game, moving on."""
    game = opening(journal)
    for entry in journal.in_time(game, BEGINNING, END):
        game.forward(entry.changes)
        game.t = entry.t
        yield entry, game


def read_whole(journal: Journal) -> None:
    """Read all that a hub could ever ask of a journal. Raises DamagedJournalError."""
    with journal.reading():
        for _ in walk(journal):
            pass
        reopen(journal).setup  # noqa: B018
        journal.held()
        journal.shifts()
        journal.last_times()
        for name in ("round", "created", "clock", "source"):
            journal.fact(name)


def upset_key(entry: Entry) -> str:
    return f"verdict_changed:{entry.line}"


def keep_for_good(game: Game[Any], entry: Entry) -> None:
    """Give the game those effects of an entry that no going back takes away."""
    if entry.upset:
        game.alerts.restore(upset_key(entry), entry.upset)
    for given in entry.ids:
        kind, _, number = given.rpartition("-")
        game.minted[kind] = max(game.minted.get(kind, 0), int(number))


def _snapshot(journal: Journal) -> Snapshot:
    """Return the stored snapshot, or the opening if an undo or a late report has reached back into that."""
    if stored := journal.fact("snapshot"):
        snapshot = Snapshot(*stored)
        since = journal.revised_since(snapshot.last_line, snapshot.before_t)
        if since is None or since >= snapshot.before_t:
            return snapshot
    return Snapshot(
        -inf, 0, 1, [(table, key, new) for table, key, _, new in from_json(journal.fact("opening"))]
    )


def _rows_before(journal: Journal, snapshot: Snapshot, t: float) -> dict[tuple[str, str], Any]:
    """Return each row as JSON, by table and key, after all that happened before `t`.

    None is a removed row.
    """
    rows = {(table, key): row for table, key, row in snapshot.rows}
    for changes in journal.changes_between(snapshot.before_t, t, snapshot.first_left):
        for table, key, _, new in from_json(changes):
            rows[table, key] = new
    return rows


def _blank(journal: Journal) -> Game[Any]:
    return blank_game(parse_game(journal.fact("game"), f"the game file in {journal.path}").game)
