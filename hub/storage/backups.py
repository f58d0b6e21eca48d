"""Recent copies of the current journal, in `backups/ROUND-LINES.sqlite`, and putting one back."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub.storage import history
from hub.storage.answered import AnsweredMark, missing_lines
from hub.storage.atomic_files import delete, make_folder, move, sync_folder
from hub.storage.errors import DamagedJournalError, StorageError
from hub.storage.rounds import Rounds
from hub.storage.secret_store import BACKUPS, SECRETS, SET_ASIDE
from hub.storage.store import Journal
from props.errors import PfahlerError

KEPT = 5


class Backup(NamedTuple):
    round: int
    lines: int
    path: Path


class Restored(NamedTuple):
    backup: Backup
    """What was put back: a backup, or the sound beginning of the journal itself."""
    had: int
    """The most lines that the round is known to have had."""
    aside: Path
    """The folder of the files that it replaces."""


class Backups:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._folder = rounds.data / BACKUPS
        self._aside = rounds.data / SET_ASIDE

    def newest_first(self) -> list[Backup]:
        named = ((re.fullmatch(r"(\d+)-(\d+)\.sqlite", path.name), path) for path in self._folder.glob("*"))
        return sorted(
            (Backup(int(name[1]), int(name[2]), path) for name, path in named if name), reverse=True
        )

    def newest(self) -> Backup | None:
        return next(iter(self.newest_first()), None)

    def last_round(self) -> int:
        """Return the highest round of which there is any trace, or 0."""
        newest = self.newest()
        return max(self._rounds.last_begun(), newest.round if newest else 0)

    def make(self, number: int | None = None) -> None:
        """Copy a round's journal, or the current one's, unless a sound copy has all its lines.

        Raises DamagedJournalError for a damaged journal, which so pushes out no good copy.
        """
        number = number or self._rounds.current()
        with self._rounds.read(number) as journal:
            journal.freeze()
            lines = journal.last_line()
            path = self._folder / f"{number}-{lines}.sqlite"
            if not _opens(Backup(number, lines, path)):
                journal.copy_to(path)
        for backup in self.newest_first()[KEPT:]:
            delete(backup.path)

    def check_no_round_is_lost(self) -> None:
        """Raise DamagedJournalError if the last round's journal is gone."""
        if (number := self.last_round()) > self._rounds.current():
            raise DamagedJournalError(self._rounds.path(number), "the file is missing")

    def check_no_line_is_lost(self, current: Journal) -> None:
        """Raise DamagedJournalError if a backup has more lines than the journal."""
        newest, lines = self.newest(), current.last_line()
        if newest and newest.round == self._rounds.current() and lines < newest.lines:
            lost = missing_lines(lines, newest.lines)
            raise DamagedJournalError(
                current.path, f"it has {lines} lines, and a backup has {newest.lines}: it lacks {lost}"
            )

    def restore(self, name: str | None = None) -> Restored:
        """Put back the named backup, or else the most lines that can be read whole. Nothing is deleted."""
        number = self.last_round()
        target = self._rounds.path(number)
        backups = [backup for backup in self.newest_first() if backup.round == number]
        remains, had = _remains_of(number, target)
        had = max([had, *(backup.lines for backup in backups)])
        if name is not None:
            choices = [each for each in backups if Path(name).name in (each.path.name, each.path.stem)]
        else:
            choices = sorted([*backups, *([remains] if remains else [])], reverse=True)
        if (chosen := next(filter(is_sound, choices), None)) is None:
            raise PfahlerError(
                f"{self._folder} has no sound backup of the current round{f' named {name}' if name else ''}. "
                "`pfahler restore --list` shows what there is; `pfahler hub GAME --fresh` starts a new round."
            )
        try:
            return Restored(
                chosen, had, self._put_back(chosen, had, [b for b in backups if b.lines > chosen.lines])
            )
        except OSError as error:
            raise StorageError.writing(target, error) from error

    def delete_all(self) -> None:
        """Delete every copy of a journal, and all that was set aside."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self._aside)
        for path in self._folder.glob("*"):
            if path.name != SECRETS:
                delete(path)

    def _put_back(self, backup: Backup, had: int, newer: list[Backup]) -> Path:
        make_folder(self._aside)
        aside = Path(tempfile.mkdtemp(prefix=f"round-{backup.round}-", dir=self._aside))
        sync_folder(self._aside)
        # The copy comes first, so that a full disk leaves all as it was.
        restored, target = aside / "restored.sqlite", self._rounds.path(backup.round)
        with Journal(backup.path, may_lack_lines=True) as journal:
            journal.copy_to(restored, facts={"lost": [backup.lines, had]} if had > backup.lines else None)
        make_folder(target.parent)
        for path in [*self._rounds.files(backup.round), *(other.path for other in newer)]:
            move(path, aside / path.name)
            sync_folder(path.parent)
        move(restored, target)
        return aside


def is_sound(backup: Backup) -> bool:
    """Return whether a backup has the lines that its name says, and all of it can be read."""
    with suppress(PfahlerError), Journal(backup.path, may_lack_lines=True) as journal:
        history.read_whole(journal)
        return journal.last_line() == backup.lines
    return False


def _opens(backup: Backup) -> bool:
    """Return whether the backup opens. It is quicker than `is_sound`, for a hub that is running."""
    with suppress(PfahlerError), Journal(backup.path) as journal:
        return journal.last_line() == backup.lines
    return False


def _remains_of(number: int, path: Path) -> tuple[Backup | None, int]:
    """Return a journal that has lost its end, as one more backup, and the most lines that it ever had."""
    with suppress(PfahlerError), Journal(path, may_lack_lines=True) as journal:
        lines = journal.last_line()
        remains = Backup(number, lines, path) if journal.lacks() else None
        return remains, max(lines, journal.mark.read().lines)
    return None, AnsweredMark(path).read().lines
