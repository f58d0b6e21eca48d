"""One round's journal: every input, its verdict and what it changed."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic_core import from_json, to_json

from hub.rules.game import Game
from hub.rules.verdict import Input
from hub.storage import database
from hub.storage.answered import Answered, AnsweredMark, missing_lines
from hub.storage.entry import COLUMNS, Entry, from_row, to_row
from hub.storage.errors import DamagedJournalError
from hub.storage.errors import StorageError as StorageError
from hub.storage.writer import FACT, HOLD, INSERT, REVISE, SHIFT, Writer, fact_rows
from props.errors import PfahlerError

Shifts = Mapping[tuple[str, str], float]


class Held(NamedTuple):
    id: int
    key: str
    node: str
    input: Input
    heard: float
    ruling: str | None


class Journal:
    """A connection to a round's file, for one thread at a time. It only reads, until `begin_writing`.

    Opening and every read raise DamagedJournalError for a file that is not whole.
    """

    def __init__(self, path: Path, *, may_lack_lines: bool = False) -> None:
        self.path = path
        self.mark = AnsweredMark(path)
        self._reader: Journal | None = None
        self._writer: Writer | None = None
        with self.reading():
            database.finish_switch_to_log(path)
        # Look before opening to write: closing a writer would fold its log into a damaged file.
        self._db = database.connect(path, "ro")
        try:
            with self.reading():
                database.examine(self._db, path)
                self.opened_t: float = self.fact("opened_t")
                if not may_lack_lines and (lost := self.lacks()):
                    raise DamagedJournalError(path, f"it lacks {lost}, which the hub had answered")
        except PfahlerError:
            self._db.close()
            raise

    def begin_writing(self) -> None:
        """Connect anew as the writer, also after `close`. The file is not examined a second time."""
        self.close()
        self._db = database.connect(self.path, "rw")
        with self.reading():
            self._writer = Writer(self._db, self.path, self._has())

    @property
    def writer(self) -> Writer:
        if self._writer is None:
            raise RuntimeError("This journal is open only for reading.")
        return self._writer

    @staticmethod
    def create(path: Path, facts: Mapping[str, Any]) -> None:
        """Make a journal. It appears whole or not at all, so an empty one is always a damaged one."""
        with database.creating(path) as db:
            db.executescript(files(__package__).joinpath("schema.sql").read_text())
            db.executemany(FACT, fact_rows(facts))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        # The writer goes last, since only it can fold the log into the file.
        if self._reader:
            self._reader.close()
            self._reader = None
        self._db.close()
        if self._writer:
            self._writer.close()

    @property
    def reader(self) -> "Journal":
        """A second connection, for another thread than the writer's. It is closed with this one."""
        if self._reader is None:
            self._reader = self._connect_again()
        return self._reader

    def frozen(self) -> "Journal":
        """Return a new connection, which sees the journal as it is now until it is closed."""
        twin = self._connect_again()
        twin.freeze()
        return twin

    def freeze(self) -> None:
        """Go on seeing the journal as it is now, whatever a writer adds, until this is closed."""
        self.rows("BEGIN")
        self.last_line()

    def lacks(self) -> str | None:
        """Return what the hub had answered and the journal no longer has, in words, or None."""
        # The mark is read first, since a running hub moves it only after the journal.
        had, has = self.mark.read(), self._has()
        if had.lines > has.lines:
            return missing_lines(has.lines, had.lines)
        return f"{had.held - has.held} of the held reports" if had.held > has.held else None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever cannot be read from the file is damage to it."""
        try:
            yield
        except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamagedJournalError(self.path, str(error).partition("\n")[0]) from error

    def fact(self, name: str) -> Any:
        """Return a JSON value that is stored by name, or None."""
        rows = self.rows("SELECT value FROM facts WHERE name = ?", name)
        with self.reading():
            return from_json(rows[0][0]) if rows else None

    def last_line(self) -> int:
        return int(self.rows("SELECT coalesce(max(line), 0) FROM entries")[0][0])

    def entries(self, after: int = 0, limit: int = -1) -> Iterator[Entry]:
        """Yield the entries after a line, in the order of arrival."""
        return self._select("WHERE line > ? ORDER BY line LIMIT ?", after, limit)

    def latest(self, limit: int, before: int | None = None, code: str | None = None) -> list[Entry]:
        """Return the latest entries, the newest first."""
        where = "WHERE line < ? AND code = coalesce(?, code) ORDER BY line DESC LIMIT ?"
        return list(self._select(where, before or 2**62, code, limit))

    def entry(self, line: int) -> Entry | None:
        return next(self._select("WHERE line = ?", line), None)

    def noted(self) -> Iterator[Entry]:
        """Yield the entries that hold ids or alerts of their own."""
        return self._select("""WHERE notes LIKE '%"ids":%' OR notes LIKE '%"upset":%'""")

    def in_time(
        self, game: Game[Any], since: tuple[float, int], before: tuple[float, int], first_line: int = 1
    ) -> Iterator[Entry]:
        """Yield the entries from `first_line` on with their changes, in the order in which they count."""
        where = "WHERE line >= ? AND (t, line) >= (?, ?) AND (t, line) < (?, ?) ORDER BY t, line"
        return self._select(where, first_line, *since, *before, game=game)

    def order_from_end(self, count: int, first_line: int = 1) -> tuple[float, int] | None:
        """Return the (t, line) of the entry that has `count` after it, among those from `first_line` on."""
        # Read from the newest line, nearly every row can be passed over without sorting it.
        newest_first = "SELECT t, line FROM entries WHERE line >= ? ORDER BY line DESC LIMIT -1"
        query = f"SELECT t, line FROM ({newest_first}) ORDER BY t DESC, line DESC LIMIT 1 OFFSET ?"
        return next(iter(self.rows(query, first_line, count)), None)

    def changes_between(self, since: float, before: float, first_line: int) -> Iterator[str]:
        """Yield the changes in that span of `t`, from `first_line` on, as JSON and in the order of time."""
        query = """SELECT changes FROM entries
            WHERE line >= ? AND t >= ? AND t < ? AND changes IS NOT NULL ORDER BY t, line"""
        return (changes for (changes,) in self._db.execute(query, (first_line, since, before)))

    def first_line_from(self, t: float) -> int:
        """Return the lowest line that counts at `t` or later. There must be one."""
        return int(self.rows("SELECT min(line) FROM entries WHERE t >= ?", t)[0][0])

    def latest_t(self, after: int = 0) -> float:
        """Return the highest `t` of the lines after this one, or minus infinity."""
        return float(self.rows("SELECT coalesce(max(t), -9e999) FROM entries WHERE line > ?", after)[0][0])

    def last_times(self) -> dict[str, float]:
        """Return the latest `t` of each sender. The fact `last_times` has them up to some line."""
        with self.reading():
            line, times = self.fact("last_times") or (0, {})
            query = "SELECT sender, max(t) FROM entries WHERE line > ? GROUP BY sender"
            later = {sender: max(t, times.get(sender, t)) for sender, t in self.rows(query, line)}
            return {**times, **later}

    def shifts(self) -> dict[tuple[str, str], float]:
        return {(node, boot): shift for node, boot, shift in self.rows("SELECT * FROM boots")}

    def held(self) -> list[Held]:
        rows = self.rows("SELECT id, key, node, input, heard, ruling FROM held ORDER BY id")
        with self.reading():
            return [Held(*row)._replace(input=from_json(row[3])) for row in rows]

    def stage(
        self,
        new: Sequence[Entry] = (),
        revised: Sequence[Entry] = (),
        *,
        facts: Mapping[str, Any] | None = None,
        shifts: Shifts | None = None,
        held: Sequence[Held] = (),
    ) -> None:
        """Add to what the next `write` stores. If this raises, nothing was added."""
        statements = [(INSERT, [to_row(entry) for entry in new])]
        if revised or facts or shifts or held:
            statements += [
                (REVISE, [(*to_row(entry)[5:], entry.line) for entry in revised]),
                (FACT, list(fact_rows(facts or {}))),
                (SHIFT, [(*boot, shift) for boot, shift in (shifts or {}).items()]),
                (HOLD, [(*report[:3], to_json(report.input).decode(), *report[4:]) for report in held]),
            ]
        for statement, rows in statements:
            self.writer.stage(statement, rows)

    def write(self, *, facts: Mapping[str, Any] | None = None) -> bool:
        """Store all that is staged, and these facts: see `Writer.write`."""
        if facts:
            self.stage(facts=facts)
        return self.writer.write()

    def revised_since(self, line: int, latest_t: float) -> float | None:
        """The earliest `t` back to which the lines after `line` were decided again, or None if none was.

        A line that counts at `latest_t` or later is not taken for a late one.
        """
        query = """
            SELECT min(t) FROM (
                SELECT t FROM entries WHERE line > ? AND t < ?
                UNION ALL SELECT undone.t FROM entries AS undo JOIN entries AS undone
                ON undone.line = json_extract(undo.input, '$.line')
                WHERE undo.line > ? AND json_extract(undo.input, '$.do') = 'undo'
            )"""
        since: float | None = self.rows(query, line, latest_t, line)[0][0]
        return since

    def copy_to(self, path: Path, facts: Mapping[str, Any] | None = None) -> None:
        """Write a copy as one file, with these facts added. Raises StorageError."""
        with database.creating(path) as db:
            self._db.backup(db)
            db.execute("PRAGMA journal_mode = DELETE")
            db.executemany(FACT, fact_rows(facts or {}))

    def _has(self) -> Answered:
        return Answered(self.last_line(), self.rows("SELECT count(*) FROM held")[0][0])

    def rows(self, query: str, *values: object) -> list[Any]:
        """Return the result of a query. For this package alone: the tables are no part of the interface."""
        with self.reading():
            return self._db.execute(query, values).fetchall()

    def _connect_again(self) -> "Journal":
        twin = copy(self)
        twin._db, twin._reader, twin._writer = database.connect(self.path, "ro"), None, None
        return twin

    def _select(self, where: str, *values: object, game: Game[Any] | None = None) -> Iterator[Entry]:
        with self.reading():
            for row in self._db.execute(f"SELECT {COLUMNS} FROM entries {where}", values):
                yield from_row(row, game)
