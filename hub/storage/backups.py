"""Recent copies of the current journal, in `backups/ROUND-LINES.sqlite`."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub.storage.rounds import Rounds
from hub.storage.store import DamagedJournalError, Journal
from props.errors import PfahlerError

KEPT = 5


class Backup(NamedTuple):
    round: int
    lines: int
    path: Path


class Backups:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._folder = rounds.data / "backups"
        self._aside = rounds.data / "set-aside"

    def newest_first(self) -> list[Backup]:
        named = ((re.fullmatch(r"(\d+)-(\d+)\.sqlite", path.name), path) for path in self._folder.glob("*"))
        return sorted(
            (Backup(int(name[1]), int(name[2]), path) for name, path in named if name), reverse=True
        )

    def newest(self) -> Backup | None:
        return next(iter(self.newest_first()), None)

    def make(self) -> None:
        """Copy the journal if it has grown. A damaged one is refused, so it pushes out no good copy."""
        number = self._rounds.current()
        with self._rounds.read(number) as journal:
            path = self._folder / f"{number}-{journal.last_line()}.sqlite"
            if not path.exists():
                journal.copy_to(path)
        for backup in self.newest_first()[KEPT:]:
            backup.path.unlink()

    def check_no_round_is_lost(self) -> None:
        newest = self.newest()
        if newest and newest.round > self._rounds.current():
            raise DamagedJournalError(self._rounds.path(newest.round), "the file is missing")

    def check_no_line_is_lost(self, current: Journal) -> None:
        """SQLite opens a journal whose log is cut off without a word. A backup may know better."""
        newest, lines = self.newest(), current.last_line()
        if newest and newest.round == self._rounds.current() and lines < newest.lines:
            raise DamagedJournalError(current.path, f"it has {lines} lines, and a backup has {newest.lines}")

    def restore(self, name: str | None = None) -> tuple[Backup, Path]:
        """Put back the named backup, or the newest sound one. Returns it, and where the old files went."""
        backup = self._choose(name)
        self._aside.mkdir(exist_ok=True, mode=0o700)
        aside = Path(tempfile.mkdtemp(prefix=f"round-{backup.round}-", dir=self._aside))
        newer = [other.path for other in self.newest_first() if other > backup]
        for path in [*self._rounds.files(backup.round), *newer]:
            path.rename(aside / path.name)
        with Journal(backup.path) as journal:
            journal.copy_to(self._rounds.path(backup.round))
        return backup, aside

    def delete_all(self) -> None:
        for folder in (self._folder, self._aside):
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)

    def _choose(self, name: str | None) -> Backup:
        backups = self.newest_first()
        number = max([self._rounds.current(), *(backup.round for backup in backups)])
        backups = [backup for backup in backups if backup.round == number]
        if name is not None:
            backups = [
                backup for backup in backups if Path(name).name in (backup.path.name, backup.path.stem)
            ]
        for backup in backups:
            with suppress(DamagedJournalError), Journal(backup.path):
                return backup
        raise PfahlerError(
            f"{self._folder} has no sound backup of the current round{f' named {name}' if name else ''}. "
            "`pfahler restore --list` shows what there is; `pfahler hub GAME --fresh` starts a new round."
        )
