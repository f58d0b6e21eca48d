"""How far a journal had come when the hub last answered, kept outside the journal.

SQLite opens a damaged write-ahead log without a word, and drops all that follows the damage. This mark
shows that up. It is written after each sync and before the answer, so it is never ahead of the journal.
It is not itself synced for each answer, so after a power cut it can be a few seconds behind.
"""

import logging
import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub.storage.atomic_files import sync, sync_folder

log = logging.getLogger("pfahler")

SUFFIX = "-answered"
_NUMBERS = struct.Struct("<QQ")


class Answered(NamedTuple):
    lines: int = 0
    held: int = 0


class AnsweredMark:
    """The file `N.sqlite-answered`: two numbers and their checksum."""

    def __init__(self, journal: Path) -> None:
        self.path = journal.with_name(journal.name + SUFFIX)
        self._descriptor: int | None = None

    def read(self) -> Answered:
        """Return the mark, or zeros if it is missing or torn."""
        with suppress(OSError, struct.error):
            content = self.path.read_bytes()
            answered = Answered(*_NUMBERS.unpack_from(content))
            if content == _encode(answered):
                return answered
        return Answered()

    def write(self, answered: Answered) -> bool:
        """Move the mark, and return whether that worked. It never raises: the lines are already stored."""
        try:
            if self._descriptor is None:
                flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
                self._descriptor = os.open(self.path, flags, 0o600)
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            os.write(self._descriptor, _encode(answered))
        except OSError as error:
            log.debug("%s cannot be written (%s).", self.path, error)
            return False
        return True

    def sync(self) -> None:
        """Put the mark on the disk. From any thread; no tap waits for it."""
        with suppress(OSError), self.path.open("r+b") as file:
            sync(file.fileno())
            sync_folder(self.path.parent)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


def _encode(answered: Answered) -> bytes:
    numbers = _NUMBERS.pack(*answered)
    return numbers + zlib.crc32(numbers).to_bytes(4)


def missing_lines(has: int, had: int) -> str:
    """Name the lines after `has` up to `had`, as in "lines 33 to 43"."""
    return f"line {had}" if had == has + 1 else f"lines {has + 1} to {had}"
