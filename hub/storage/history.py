"""A stored game as it was, from its changes alone. No rule is run, so it opens as it ended."""

from collections.abc import Iterator
from itertools import chain
from math import inf
from typing import Any

from pydantic_core import from_json

from hub.rules import blank_game
from hub.rules.game import Game
from hub.storage.entry import Entry, read_changes
from hub.storage.store import Journal
from props.gamefile import parse_game

BEGINNING = (-inf, 0)
END = (inf, 0)


def reopen(journal: Journal) -> Game[Any]:
    """The game as it stands after the last entry."""
    with journal.reading():
        game = _blank(journal)
        rows = {}
        for changes in chain([journal.fact("opening")], journal.all_changes()):
            for table, key, _, new in from_json(changes):
                rows[table, key] = new
        for (table, key), row in rows.items():
            game.restore(table, key, game.tables[table].read_row(row))
        for entry in journal.noted():
            keep_for_good(game, entry)
        last = journal.order_from_end(0)
        game.t = last[0] if last else journal.fact("opened_t")
        return game


def opening(journal: Journal) -> Game[Any]:
    """The game before its first entry."""
    with journal.reading():
        game = _blank(journal)
        game.forward(read_changes(journal.fact("opening"), game))
        game.t = journal.fact("opened_t")
        return game


def walk(journal: Journal) -> Iterator[tuple[Entry, Game[Any]]]:
    """Each entry in the order of time, with the game just after it. It is one game, moving on."""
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


def _blank(journal: Journal) -> Game[Any]:
    return blank_game(parse_game(journal.fact("game"), f"the game file in {journal.path}").game)
