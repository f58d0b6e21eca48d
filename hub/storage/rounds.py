"""The journals in a data directory. `rounds/N.sqlite` with the highest N is the one being played."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hub.rules import new_game
from hub.storage.entry import write_changes
from hub.storage.store import Journal
from props.errors import PfahlerError
from props.gamefile import Source


class Rounds:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.changing = threading.Lock()
        """Held to back up, begin or delete a round, so that no backup brings back a deleted one."""

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second hub out. The system lets go of the lock however this process ends."""
        self.data.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(self.data / "hub.lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise PfahlerError(
                f"Another hub is already running on {self.data}. Stop it, or give this one its own --data."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def path(self, number: int) -> Path:
        return self.data / "rounds" / f"{number}.sqlite"

    def numbers(self) -> list[int]:
        return sorted(int(path.stem) for path in self.data.glob("rounds/*.sqlite") if path.stem.isdecimal())

    def current(self) -> int:
        """The number of the round being played, or 0 if there is none yet."""
        return max(self.numbers(), default=0)

    def read(self, number: int | None = None) -> Journal:
        """A round's journal, or the current one's, to read while a hub may be writing it."""
        numbers = self.numbers()
        if not numbers:
            raise PfahlerError(f"{self.data} holds no game. Give the --data that `pfahler hub` was run with.")
        if number is not None and number not in numbers:
            raise PfahlerError(f"{self.data} has no round {number}. It has: {', '.join(map(str, numbers))}.")
        return Journal(self.path(number or numbers[-1]))

    def begin(self, source: Source, from_disk: Any = None, after: int = 0) -> Journal:
        """Start the next round. The earlier ones stay as they are."""
        game = new_game(source.game)
        now = time.time()
        path = self.path(max(self.current(), after) + 1)
        facts = {
            "round": secrets.token_hex(6),
            "game": source.text,
            "opening": write_changes(game.trail),
            "opened_t": round(now - game.epoch.timestamp(), 3) if game.epoch else 0.0,
            "created": now,
            "source": from_disk,
        }
        Journal.create(path, facts)
        journal = Journal(path)
        journal.begin_writing()
        return journal

    def delete(self, number: int) -> None:
        for path in self.files(number):
            path.unlink()

    def files(self, number: int) -> list[Path]:
        """A journal, with the log and the index that SQLite keeps beside it."""
        return sorted(self.data.glob(f"rounds/{number}.sqlite*"))
