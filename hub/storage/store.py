"""One round's journal: every input, its verdict and what it changed."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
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
        # Look before opening to write: closing a writer would fold its log into a damaged file.
        self._db = self._connect("ro")
        try:
            with self.reading():
                self._examine()
        except PfahlerError:
            self._db.close()
            raise

    def begin_writing(self) -> None:
        """Connect anew as the writer, also after `close`. The file is not examined a second time."""
        self._db.close()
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
            _put_facts(db, facts)
            db.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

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

    def find(self, key: str) -> Entry | None:
        """The entry that a repeat repeats. For the writer alone."""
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

    def write(
        self,
        new: Sequence[Entry] = (),
        revised: Sequence[Entry] = (),
        *,
        facts: Mapping[str, Any] | None = None,
        shifts: Shifts | None = None,
        held: Sequence[Held] = (),
    ) -> None:
        """All of it or none, and on the disk by the time that this returns."""
        db, indexing = self._db, self._keys.due
        try:
            if len(new) == 1 and not (revised or facts or shifts or held or indexing):
                db.execute(INSERT, to_row(new[0]))  # The usual tap. One statement is its own transaction.
            else:
                with db:
                    db.execute("BEGIN")
                    db.executemany(INSERT, map(to_row, new))
                    db.executemany(REVISE, [(*to_row(entry)[5:], entry.line) for entry in revised])
                    _put_facts(db, facts or {})
                    db.executemany(SHIFT, [(*boot, shift) for boot, shift in (shifts or {}).items()])
                    db.executemany(HOLD, [(*r[:3], to_json(r.input).decode(), *r[4:]) for r in held])
                    if indexing:
                        self._keys.index()
        except sqlite3.Error as error:
            raise _unstored(self.path, error) from error
        self._keys.committed([(entry.key, entry.line) for entry in new if entry.key], indexing)

    def copy_to(self, path: Path) -> None:
        with _drafting(path) as db:
            self._db.backup(db)
            db.execute("PRAGMA journal_mode = DELETE")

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


def _put_facts(db: sqlite3.Connection, facts: Mapping[str, Any]) -> None:
    db.executemany(
        "REPLACE INTO facts VALUES (?, ?)", [(name, to_json(v).decode()) for name, v in facts.items()]
    )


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
