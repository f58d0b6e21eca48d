"""Writing to a journal: rows are staged, and then all of them go to the disk in one transaction."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from pydantic_core import to_json

from hub.storage.answered import Answered, AnsweredMark
from hub.storage.entry import COLUMNS
from hub.storage.errors import StorageError
from hub.storage.keys import Keys

# A short log is soon written over in place, which syncs faster than a file that grows.
FOR_WRITING = """
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;
    PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 200"""
INSERT = f"INSERT INTO entries ({COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?)"
REVISE = "UPDATE entries SET (ok, code, message, notes, changes) = (?,?,?,?,?) WHERE line = ?"
FACT = "REPLACE INTO facts VALUES (?, ?)"
SHIFT = "REPLACE INTO boots (node, boot, shift) VALUES (?,?,?)"
HOLD = "REPLACE INTO held (id, key, node, input, heard, ruling) VALUES (?,?,?,?,?,?)"

Rows = Sequence[tuple[Any, ...]]


class Writer:
    """The one writer of a journal. It keeps the index of keys, and the mark of what is answered, in step."""

    def __init__(self, db: sqlite3.Connection, path: Path, has: Answered) -> None:
        try:
            db.executescript(FOR_WRITING)
        except sqlite3.Error as error:
            raise StorageError.writing(path, error) from error
        self.keys = Keys(db)
        self._db, self._path, self._has = db, path, has
        self._mark = AnsweredMark(path)
        self._marked: Answered | None = None
        self._staged: list[tuple[str, Rows]] = []
        self._applied = 0

    def stage(self, statement: str, rows: Rows) -> None:
        """Add rows for one of this module's statements to the next `write`."""
        if rows:
            self._staged.append((statement, rows))

    def apply(self) -> None:
        """Let the connection read what is staged. Raises StorageError, and it all stays staged."""
        try:
            for statement, rows in self._staged[self._applied :]:
                if not self._db.in_transaction:
                    self._db.execute("BEGIN")
                self._db.executemany(statement, rows)
                self._applied += 1
        except sqlite3.Error as error:
            self._fail(error)

    def write(self) -> bool:
        """Write and sync all that is staged, and return whether there was anything.

        Raises StorageError, and then none of it is written; call `discard`.
        """
        if not (staged := self._staged):
            return False
        (statement, rows), indexing = staged[0], self.keys.due
        try:
            if len(staged) == len(rows) == 1 and not (self._applied or indexing):
                self._db.execute(statement, rows[0])  # The usual tap. One statement is its own transaction.
            else:
                self.apply()
                if indexing:
                    self.keys.index()
                self._db.commit()
        except sqlite3.Error as error:
            self._fail(error)
        self._staged, self._applied = [], 0
        self._note_written(staged, indexing)
        return True

    def discard(self) -> None:
        """Drop all that is staged."""
        self._staged = []
        self._roll_back()

    def close(self) -> None:
        self._mark.close()

    def _note_written(self, staged: list[tuple[str, Rows]], indexed: bool) -> None:
        (lines, held), keys = self._has, []
        for statement, rows in staged:
            if statement is INSERT:
                lines = rows[-1][0]
                keys += [(row[3], row[0]) for row in rows if row[3]]
            elif statement is HOLD:
                held = max(held, *(row[0] for row in rows))
        self.keys.committed(keys, indexed)
        self._has = Answered(lines, held)
        if self._has != self._marked and self._mark.write(self._has):
            self._marked = self._has

    def _fail(self, error: sqlite3.Error) -> NoReturn:
        self._roll_back()
        raise StorageError.writing(self._path, error) from error

    def _roll_back(self) -> None:
        self._applied = 0
        with suppress(sqlite3.Error):  # The first error is the one to tell.
            self._db.rollback()


def fact_rows(facts: Mapping[str, Any]) -> Rows:
    return [(name, to_json(value).decode()) for name, value in facts.items()]
