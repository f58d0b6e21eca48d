"""One round's journal: every input, its verdict and what it changed."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic_core import from_json, to_json

from hub.rules.game import Game
from hub.rules.verdict import Input
from hub.storage.answered import Answered, AnsweredMark, missing_lines
from hub.storage.atomic_files import drafting, make_folder
from hub.storage.entry import COLUMNS, Entry, from_row, to_row
from hub.storage.errors import DamagedJournalError
from hub.storage.errors import StorageError as StorageError
from hub.storage.keys import Keys
from props.errors import PfahlerError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"PFAH")

SYNCED = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON"
# A short log is soon written over in place, which syncs faster than a file that grows.
FOR_WRITING = f"{SYNCED}; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 200"
INSERT = f"INSERT INTO entries ({COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?)"
REVISE = "UPDATE entries SET (ok, code, message, notes, changes) = (?,?,?,?,?) WHERE line = ?"
FACT = "REPLACE INTO facts VALUES (?, ?)"
SHIFT = "REPLACE INTO boots (node, boot, shift) VALUES (?,?,?)"
HOLD = "REPLACE INTO held (id, key, node, input, heard, ruling) VALUES (?,?,?,?,?,?)"
# JSON text never holds a zero byte.
_ZEROED = "instr(CAST({0} AS BLOB), x'00')"
BROKEN_VALUE = f"""
    SELECT 'its ' || name FROM facts WHERE {_ZEROED.format("value")}
    UNION ALL SELECT 'line ' || line FROM entries
    WHERE {_ZEROED.format("input")} OR {_ZEROED.format("notes")} OR {_ZEROED.format("changes")}
    UNION ALL SELECT 'a line' WHERE (SELECT count(*) FROM entries) != (SELECT max(line) FROM entries)
"""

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
        self._staged: list[tuple[str, list[tuple[Any, ...]]]] = []
        self._applied = 0
        self._staged_keys: list[tuple[str, int]] = []
        # Look before opening to write: closing a writer would fold its log into a damaged file.
        self._db = self._connect("ro")
        try:
            with self.reading():
                self._examine()
                self.opened_t: float = self.fact("opened_t")
                if not may_lack_lines and (lost := self.lacks()):
                    raise DamagedJournalError(path, f"it lacks {lost}, which the hub had answered")
        except PfahlerError:
            self._db.close()
            raise

    def begin_writing(self) -> None:
        """Connect anew as the writer, also after `close`. The file is not examined a second time."""
        self.close()
        self._db = self._connect("rw")
        try:
            self._db.executescript(FOR_WRITING)
        except sqlite3.Error as error:
            raise StorageError.writing(self.path, error) from error
        with self.reading():
            self._keys = Keys(self._db)
            self._answered = self._staged_answered = self._has()

    @staticmethod
    def create(path: Path, facts: Mapping[str, Any]) -> None:
        """The file appears whole or not at all, so an empty one is always a damaged one."""
        with _drafting(path) as db:
            db.executescript(files(__package__).joinpath("schema.sql").read_text())
            db.executemany(FACT, _fact_rows(facts))
            db.commit()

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
        self.mark.close()

    @property
    def reader(self) -> "Journal":
        """A second connection, for another thread than the writer's. It is closed with this one."""
        if self._reader is None:
            self._reader = self._connect_again()
        return self._reader

    def frozen(self) -> "Journal":
        """A new connection, which sees the journal as it is now until it is closed."""
        twin = self._connect_again()
        twin.freeze()
        return twin

    def freeze(self) -> None:
        """Go on seeing the journal as it is now, whatever a writer adds, until this is closed."""
        self._rows("BEGIN")
        self.last_line()

    def lacks(self) -> str | None:
        """What the hub had answered and the journal no longer has, in words, or None."""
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
        """A JSON value that is stored by name, or None."""
        rows = self._rows("SELECT value FROM facts WHERE name = ?", name)
        with self.reading():
            return from_json(rows[0][0]) if rows else None

    def last_line(self) -> int:
        return int(self._rows("SELECT coalesce(max(line), 0) FROM entries")[0][0])

    def entries(self, after: int = 0, limit: int = -1) -> Iterator[Entry]:
        """In the order of arrival."""
        return self._select("WHERE line > ? ORDER BY line LIMIT ?", after, limit)

    def latest(self, limit: int, before: int | None = None, code: str | None = None) -> list[Entry]:
        """The newest first."""
        where = "WHERE line < ? AND code = coalesce(?, code) ORDER BY line DESC LIMIT ?"
        return list(self._select(where, before or 2**62, code, limit))

    def entry(self, line: int) -> Entry | None:
        return next(self._select("WHERE line = ?", line), None)

    def line_of(self, key: str) -> int | None:
        """The stored line that has this key. For the writer alone."""
        return self._keys.line_of(key)

    def noted(self) -> Iterator[Entry]:
        """The entries that hold ids or alerts of their own."""
        return self._select("""WHERE notes LIKE '%"ids":%' OR notes LIKE '%"upset":%'""")

    def in_time(
        self, game: Game[Any], since: tuple[float, int], before: tuple[float, int]
    ) -> Iterator[Entry]:
        """With their changes, in the order in which they count."""
        where = "WHERE (t, line) >= (?, ?) AND (t, line) < (?, ?) ORDER BY t, line"
        return self._select(where, *since, *before, game=game)

    def order_from_end(self, count: int) -> tuple[float, int] | None:
        """The (t, line) of the entry that has `count` after it."""
        # Read from the newest line, nearly every row can be passed over without sorting it.
        newest_first = "SELECT t, line FROM entries ORDER BY line DESC LIMIT -1"
        query = f"SELECT t, line FROM ({newest_first}) ORDER BY t DESC, line DESC LIMIT 1 OFFSET ?"
        return next(iter(self._rows(query, count)), None)

    def all_changes(self) -> Iterator[str]:
        query = "SELECT changes FROM entries WHERE changes IS NOT NULL ORDER BY t, line"
        return (changes for (changes,) in self._db.execute(query))

    def latest_t(self, after: int = 0) -> float:
        """The highest `t` of the lines after this one, or minus infinity."""
        return float(self._rows("SELECT coalesce(max(t), -9e999) FROM entries WHERE line > ?", after)[0][0])

    def last_times(self) -> dict[str, float]:
        """The latest `t` of each sender."""
        return dict(self._rows("SELECT sender, max(t) FROM entries GROUP BY sender"))

    def shifts(self) -> dict[tuple[str, str], float]:
        return {(node, boot): shift for node, boot, shift in self._rows("SELECT * FROM boots")}

    def held(self) -> list[Held]:
        rows = self._db.execute("SELECT id, key, node, input, heard, ruling FROM held ORDER BY id")
        return [
            Held(id_, key, node, from_json(given), heard, ruling)
            for id_, key, node, given, heard, ruling in rows
        ]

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
        statements: list[tuple[str, list[tuple[Any, ...]]]] = []
        if new:
            statements.append((INSERT, [to_row(entry) for entry in new]))
        if revised:
            statements.append((REVISE, [(*to_row(entry)[5:], entry.line) for entry in revised]))
        if facts:
            statements.append((FACT, _fact_rows(facts)))
        if shifts:
            statements.append((SHIFT, [(*boot, shift) for boot, shift in shifts.items()]))
        if held:
            statements.append((HOLD, [(*r[:3], to_json(r.input).decode(), *r[4:]) for r in held]))
        self._staged += statements
        if new or held:
            lines, reports = self._staged_answered
            self._staged_answered = Answered(
                new[-1].line if new else lines, max([reports, *(report.id for report in held)])
            )
        self._staged_keys += [(entry.key, entry.line) for entry in new if entry.key]

    def stage_news_of(self, original: "Journal", latest_t: float) -> None:
        """Stage all that this copy lacks of a frozen journal. `latest_t` is the highest `t` here."""
        has = self.last_line()
        new = original._rows(f"SELECT {COLUMNS} FROM entries WHERE line > ? ORDER BY line", has)
        statements = [(INSERT, new)]
        if (since := original.revised_since(has, latest_t)) is not None:
            query = "SELECT ok, code, message, notes, changes, line FROM entries WHERE t >= ? AND line <= ?"
            statements.append((REVISE, original._rows(query, since, has)))
        for statement, table in ((FACT, "facts"), (SHIFT, "boots"), (HOLD, "held")):
            rows = set(original._rows(f"SELECT * FROM {table}")) - set(self._rows(f"SELECT * FROM {table}"))
            statements.append((statement, list(rows)))
        self._staged += [(statement, rows) for statement, rows in statements if rows]
        self._staged_keys += [(row[3], row[0]) for row in new if row[3]]
        self._staged_answered = original._has()

    def is_beginning_of(self, other: "Journal") -> bool:
        """Whether the other journal is of this round, and has all that this one has."""
        query, last = "SELECT t, sender, key, input FROM entries WHERE line = ?", self.last_line()
        return self.fact("round") == other.fact("round") and self._rows(query, last) == other._rows(
            query, last
        )

    def revised_since(self, line: int, latest_t: float) -> float | None:
        """The earliest `t` back to which the lines after `line` were decided again, or None if none was.

        `latest_t` is the highest `t` of the lines up to `line`.
        """
        query = """
            SELECT min(t) FROM (
                SELECT t FROM entries WHERE line > ? AND t < ?
                UNION ALL SELECT undone.t FROM entries AS undo JOIN entries AS undone
                ON undone.line = json_extract(undo.input, '$.line')
                WHERE undo.line > ? AND json_extract(undo.input, '$.do') = 'undo'
            )"""
        since: float | None = self._rows(query, line, latest_t, line)[0][0]
        return since

    def apply_staged(self) -> None:
        """Let this connection read what is staged. Raises StorageError, and it all stays staged."""
        with self._writing():
            for statement, rows in self._staged[self._applied :]:
                if not self._db.in_transaction:
                    self._db.execute("BEGIN")
                self._db.executemany(statement, rows)
                self._applied += 1

    def write(self, *, facts: Mapping[str, Any] | None = None) -> bool:
        """Write and sync all that is staged, and these facts. Returns whether there was anything.

        Raises StorageError, and then none of it is written; call `discard_staged`.
        """
        if facts:
            self.stage(facts=facts)
        if not self._staged:
            return False
        (statement, rows), indexing = self._staged[0], self._keys.due
        with self._writing():
            if len(self._staged) == len(rows) == 1 and not (self._applied or indexing):
                self._db.execute(statement, rows[0])  # The usual tap. One statement is its own transaction.
            else:
                self.apply_staged()
                if indexing:
                    self._keys.index()
                self._db.commit()
        if self._staged_answered != self._answered or facts:
            self._answered = self._staged_answered
            self.mark.write(self._answered)
        self._keys.committed(self._staged_keys, indexing)
        self._staged, self._staged_keys, self._applied = [], [], 0
        return True

    def discard_staged(self) -> None:
        self._staged, self._staged_keys, self._staged_answered = [], [], self._answered
        self._roll_back()

    def copy_to(self, path: Path, facts: Mapping[str, Any] | None = None) -> None:
        """Write a copy as one file, with these facts added. Raises StorageError."""
        with _drafting(path) as db:
            self._db.backup(db)
            db.execute("PRAGMA journal_mode = DELETE")
            db.executemany(FACT, _fact_rows(facts or {}))
            db.commit()

    def _has(self) -> Answered:
        return Answered(self.last_line(), self._rows("SELECT count(*) FROM held")[0][0])

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.reading():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._roll_back()
            raise StorageError.writing(self.path, error) from error

    def _roll_back(self) -> None:
        self._applied = 0
        with suppress(sqlite3.Error):  # The first error is the one to tell.
            self._db.rollback()

    def _connect_again(self) -> "Journal":
        twin = copy(self)
        twin._db, twin._reader, twin.mark = self._connect("ro"), None, AnsweredMark(self.path)
        return twin

    def _connect(self, mode: str) -> sqlite3.Connection:
        try:
            return sqlite3.connect(
                f"{self.path.resolve().as_uri()}?mode={mode}",
                uri=True,
                check_same_thread=False,
                isolation_level=None,
            )
        except sqlite3.Error as error:
            raise PfahlerError(
                f"{self.path} cannot be opened ({error}). Check the path and its rights."
            ) from None

    def _examine(self) -> None:
        if self._db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise DamagedJournalError(self.path, "it is no journal")
        if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise PfahlerError(
                f"{self.path} has format {version}, and this Pfahler reads up to {FORMAT}. Upgrade Pfahler."
            )
        size = self._db.execute("PRAGMA page_size").fetchone()[0]
        # A full disk can stop a checkpoint half way through a page. The log then still has that page.
        log = self.path.with_name(f"{self.path.name}-wal")
        if self.path.stat().st_size % size and not (log.exists() and log.stat().st_size):
            raise DamagedJournalError(self.path, "it ends in the middle of a page")
        if (finding := self._db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise DamagedJournalError(self.path, finding.splitlines()[-1])
        # SQLite checks the shape of its pages, and not what a long value's further pages hold.
        if broken := self._db.execute(BROKEN_VALUE).fetchone():
            raise DamagedJournalError(self.path, f"{broken[0]} cannot be read")

    def _select(self, where: str, *values: object, game: Game[Any] | None = None) -> Iterator[Entry]:
        with self.reading():
            for row in self._db.execute(f"SELECT {COLUMNS} FROM entries {where}", values):
                yield from_row(row, game)


def _fact_rows(facts: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    return [(name, to_json(value).decode()) for name, value in facts.items()]


@contextmanager
def _drafting(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        make_folder(path.parent)
        with drafting(path) as draft, closing(sqlite3.connect(draft)) as db:
            db.executescript(SYNCED)
            yield db
    except (sqlite3.Error, OSError) as error:
        raise StorageError.writing(path, error) from error
