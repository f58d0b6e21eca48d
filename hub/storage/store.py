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
from hub.storage.atomic_files import move
from hub.storage.entry import COLUMNS, Entry, from_row, to_row
from hub.storage.keys import Keys
from props.errors import PfahlerError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"PFAH")

# A short log is soon written over in place, which syncs faster than a file that grows.
FOR_WRITING = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 200"
INSERT = f"INSERT INTO entries ({COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?)"
REVISE = "UPDATE entries SET (ok, code, message, notes, changes) = (?,?,?,?,?) WHERE line = ?"
FACT = "REPLACE INTO facts VALUES (?, ?)"
SHIFT = "REPLACE INTO boots (node, boot, shift) VALUES (?,?,?)"
HOLD = "REPLACE INTO held (id, key, node, input, heard, ruling) VALUES (?,?,?,?,?,?)"

Shifts = Mapping[tuple[str, str], float]


class DamagedJournalError(PfahlerError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged or cut off ({cause}), and has been left as it is. "
            "`pfahler restore` goes back to the last backup; `pfahler hub GAME --fresh` starts a new round."
        )


class StorageError(PfahlerError):
    """The disk refused a write. Nothing of it was kept, and nobody may be told that it was."""


class Held(NamedTuple):
    id: int
    key: str
    node: str
    input: Input
    heard: float
    ruling: str | None


class Journal:
    """Not for two threads at once. A reader that needs long opens its own, which holds up no writer."""

    def __init__(self, path: Path) -> None:
        self.path = path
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
            raise _unstored(self.path, error) from error
        with self.reading():
            self._keys = Keys(self._db)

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

    @property
    def reader(self) -> "Journal":
        """A second connection, for another thread than the writer's. It is closed with this one."""
        if self._reader is None:
            self._reader = self._connect_again()
        return self._reader

    def frozen(self) -> "Journal":
        """A new connection, which sees the journal as it is now until it is closed."""
        twin = self._connect_again()
        with twin.reading():
            twin._db.execute("BEGIN")
            twin.last_line()
        return twin

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever cannot be read from the file is damage to it."""
        try:
            yield
        except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
            raise DamagedJournalError(self.path, str(error).partition("\n")[0]) from error

    def fact(self, name: str) -> Any:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return from_json(row[0]) if row else None

    def last_line(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(line), 0) FROM entries").fetchone()[0])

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

    def find(self, key: str) -> Entry | None:
        line = self._keys.line_of(key)
        return None if line is None else self.entry(line)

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
        order: tuple[float, int] | None = self._db.execute(query, (count,)).fetchone()
        return order

    def all_changes(self) -> Iterator[str]:
        query = "SELECT changes FROM entries WHERE changes IS NOT NULL ORDER BY t, line"
        return (changes for (changes,) in self._db.execute(query))

    def last_times(self) -> dict[str, float]:
        """The latest `t` of each sender."""
        return dict(self._db.execute("SELECT sender, max(t) FROM entries GROUP BY sender"))

    def shifts(self) -> dict[tuple[str, str], float]:
        return {(node, boot): shift for node, boot, shift in self._db.execute("SELECT * FROM boots")}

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
        self._staged_keys += [(entry.key, entry.line) for entry in new if entry.key]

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
        self._keys.committed(self._staged_keys, indexing)
        self._staged, self._staged_keys, self._applied = [], [], 0
        return True

    def discard_staged(self) -> None:
        self._staged, self._staged_keys = [], []
        self._roll_back()

    def copy_to(self, path: Path) -> None:
        with _drafting(path) as db:
            self._db.backup(db)
            db.execute("PRAGMA journal_mode = DELETE")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._roll_back()
            raise _unstored(self.path, error) from error

    def _roll_back(self) -> None:
        self._applied = 0
        with suppress(sqlite3.Error):  # The first error is the one to tell.
            self._db.rollback()

    def _connect_again(self) -> "Journal":
        twin = copy(self)
        twin._db, twin._reader = self._connect("ro"), None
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

    def _select(self, where: str, *values: object, game: Game[Any] | None = None) -> Iterator[Entry]:
        with self.reading():
            for row in self._db.execute(f"SELECT {COLUMNS} FROM entries {where}", values):
                yield from_row(row, game)


def _fact_rows(facts: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    return [(name, to_json(value).decode()) for name, value in facts.items()]


def _unstored(path: Path, error: Exception) -> StorageError:
    return StorageError(
        f"{path} cannot be written ({error}). Free some space on its disk, or check its rights."
    )


@contextmanager
def _drafting(path: Path) -> Iterator[sqlite3.Connection]:
    draft = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(exist_ok=True, mode=0o700)
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as db:
            yield db
        move(draft, path)
    except (sqlite3.Error, OSError) as error:
        raise _unstored(path, error) from error
    finally:
        draft.unlink(missing_ok=True)
