"""A journal as an SQLite file: opening it, checking that it is whole, and making one."""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from hub.storage.atomic_files import drafting, make_folder, sync
from hub.storage.errors import DamagedJournalError, StorageError
from props.errors import PfahlerError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"PFAH")

# JSON text never holds a zero byte.
_ZEROED = "instr(CAST({0} AS BLOB), x'00')"
_BROKEN_VALUE = f"""
    SELECT 'its ' || name FROM facts WHERE {_ZEROED.format("value")}
    UNION ALL SELECT coalesce('line ' || zeroed, 'a line') FROM (
        SELECT count(*) != max(line) AS has_gap, min(
            CASE WHEN {_ZEROED.format("input")} OR {_ZEROED.format("notes")} OR {_ZEROED.format("changes")}
            THEN line END
        ) AS zeroed FROM entries
    ) WHERE has_gap OR zeroed
"""


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """Open an existing file, `ro` or `rw`, with no implicit transactions. Raises PfahlerError."""
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        return sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None)
    except sqlite3.Error as error:
        raise PfahlerError(f"{path} cannot be opened ({error}). Check the path and its rights.") from None


def finish_switch_to_log(path: Path) -> None:
    """Roll back what a power cut left while the journal was first given its write-ahead log."""
    if path.with_name(f"{path.name}-journal").exists():
        with closing(connect(path, "rw")) as db:
            db.execute("PRAGMA schema_version")


def examine(db: sqlite3.Connection, path: Path) -> None:
    """Raise DamagedJournalError or sqlite3.Error unless this is a whole journal of a format that is known."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise DamagedJournalError(path, "it is no journal")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise PfahlerError(
            f"{path} has format {version}, and this Pfahler reads up to {FORMAT}. Upgrade Pfahler."
        )
    size = db.execute("PRAGMA page_size").fetchone()[0]
    # A full disk can stop a checkpoint half way through a page. The log then still has that page.
    log = path.with_name(f"{path.name}-wal")
    if path.stat().st_size % size and not (log.exists() and log.stat().st_size):
        raise DamagedJournalError(path, "it ends in the middle of a page")
    # SQLite checks the shape of its pages, and not what a long value's further pages hold.
    # Both checks read the whole file, so they run side by side.
    with closing(connect(path, "ro")) as second, ThreadPoolExecutor(1) as helper:
        values = helper.submit(lambda: second.execute(_BROKEN_VALUE).fetchone())
        if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise DamagedJournalError(path, finding.splitlines()[-1])
        if broken := values.result():
            raise DamagedJournalError(path, f"{broken[0]} cannot be read")


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a new database, which appears at `path` whole and synced, or not at all. Raises StorageError."""
    try:
        make_folder(path.parent)
        with drafting(path) as draft:
            # Nothing reads a draft, so one sync at its end will do.
            with closing(sqlite3.connect(draft)) as db:
                db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
                yield db
                db.commit()
            with draft.open("r+b") as file:
                sync(file.fileno())
    except (sqlite3.Error, OSError) as error:
        raise StorageError.writing(path, error) from error
