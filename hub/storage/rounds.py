"""The journals in a data directory. `rounds/N.sqlite` with the highest N is the one being played."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hub.rules import new_game
from hub.storage.answered import SUFFIX, AnsweredMark
from hub.storage.atomic_files import delete, make_folder, sync_folder
from hub.storage.entry import write_changes
from hub.storage.errors import StorageError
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
        make_folder(self.data)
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
        """Return the number of the round being played, or 0 if there is none yet."""
        return max(self.numbers(), default=0)

    def last_begun(self) -> int:
        """Return the highest round that has a journal, or the mark of one that is gone."""
        marks = (path.name.partition(".")[0] for path in self.data.glob(f"rounds/*.sqlite{SUFFIX}"))
        return max([self.current(), *(int(number) for number in marks if number.isdecimal())])

    def read(self, number: int | None = None) -> Journal:
        """Return a round's journal, or the current one's, to read while a hub may be writing it."""
        numbers = self.numbers()
        if not numbers:
            raise PfahlerError(f"{self.data} holds no game. Give the --data that `pfahler hub` was run with.")
        if number is not None and number not in numbers:
            raise PfahlerError(f"{self.data} has no round {number}. It has: {', '.join(map(str, numbers))}.")
        return Journal(self.path(number or numbers[-1]))

    def begin(self, source: Source) -> Journal:
        """Make the next round's journal, open for writing."""
        with self.beginning(source) as journal:
            return journal

    @contextmanager
    def beginning(self, source: Source, from_disk: Any = None, after: int = 0) -> Iterator[Journal]:
        """Make the next round's journal, for a referee to take up within the block.

        If anything fails, the new files are deleted: left there, they would hide the round that goes on.
        """
        game = new_game(source.game)
        now = time.time()
        number = max(self.current(), after) + 1
        facts = {
            "round": secrets.token_hex(6),
            "game": source.text,
            "opening": write_changes(game.trail),
            "opened_t": round(now - game.epoch.timestamp(), 3) if game.epoch else 0.0,
            "created": now,
            "source": from_disk,
        }
        journal = None
        try:
            self.delete(number)  # SQLite would play a log that was left under this name into the new file.
            Journal.create(self.path(number), facts)
            journal = Journal(self.path(number))
            journal.begin_writing()
            yield journal
        except BaseException:
            if journal is not None:
                journal.close()
            with suppress(StorageError):  # The next start knows it by `is_unplayed`.
                self.delete(number)
            raise

    def is_unplayed(self, number: int) -> bool:
        """Whether a round's journal was made and never taken up, as when the power fails in between."""
        if AnsweredMark(self.path(number)).path.exists():
            return False
        with self.read(number) as journal:
            return journal.fact("clock") is None and not journal.last_line()

    def delete(self, number: int) -> None:
        """Delete a round's files, the journal itself last. Raises StorageError."""
        try:
            for path in reversed(self.files(number)):
                delete(path)
                sync_folder(path.parent)
        except OSError as error:
            raise StorageError.writing(self.path(number), error) from error

    def files(self, number: int) -> list[Path]:
        """Return a journal, with its log, the log's index and its mark."""
        return sorted(self.data.glob(f"rounds/{number}.sqlite*"))
