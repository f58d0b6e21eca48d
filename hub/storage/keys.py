"""Which line has a key, so that a repeat is known.

Each entry holds its own key. Keeping an index of them up to date would double what a commit writes, so
the index is brought up to date a thousand keys at a time, and the newest wait in memory.
"""

import sqlite3
from collections.abc import Iterable

UNINDEXED = 1000
SLOTS = 2**21
READ_AT_ONCE = 200


class Keys:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._unindexed: dict[str, int] = {}
        # Nearly every key is new. One whose slot, a bit, is empty is known to be, without asking SQLite.
        self._slots = bytearray(SLOTS // 8 + 1)
        # The stored keys get their slots a few at each look-up, so that a restart waits for none.
        self._unread_after: str | None = ""
        indexed = "SELECT coalesce(max(line), 0) FROM keys"
        newest = f"SELECT key, line FROM entries WHERE key IS NOT NULL AND line > ({indexed})"
        self.committed(db.execute(newest), indexed=False)

    def line_of(self, key: str) -> int | None:
        if self._unread_after is not None:
            self._read_on()
        elif not self._slots[(slot := hash(key) % SLOTS) >> 3] & 1 << (slot & 7):
            return None
        if key in self._unindexed:
            return self._unindexed[key]
        row = self._db.execute("SELECT line FROM keys WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    @property
    def due(self) -> bool:
        return len(self._unindexed) >= UNINDEXED

    def index(self) -> None:
        """Within the caller's transaction, which `committed` must follow."""
        self._db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", self._unindexed.items())

    def committed(self, new: Iterable[tuple[str, int]], indexed: bool) -> None:
        if indexed:
            self._unindexed.clear()
        for key, line in new:
            self._fill_slot(key)
            self._unindexed[key] = line

    def _fill_slot(self, key: str) -> None:
        slot = hash(key) % SLOTS
        self._slots[slot >> 3] |= 1 << (slot & 7)

    def _read_on(self) -> None:
        query = "SELECT key FROM keys WHERE key > ? ORDER BY key LIMIT ?"
        keys = [key for (key,) in self._db.execute(query, (self._unread_after, READ_AT_ONCE))]
        for key in keys:
            self._fill_slot(key)
        self._unread_after = keys[-1] if keys else None
