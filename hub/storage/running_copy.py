"""A second data directory, kept up to date on another disk, from which another machine can go on."""

from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path

from hub.storage.atomic_files import delete, make_folder, write_whole
from hub.storage.backups import Backups
from hub.storage.entry import COLUMNS
from hub.storage.errors import DamagedJournalError
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SECRETS, SecretStore
from hub.storage.store import Journal
from hub.storage.writer import FACT, HOLD, INSERT, REVISE, SHIFT
from props.errors import PfahlerError

GAME = "game.toml"
SMALL_FILES = (SECRETS, "cues.json")
NOTE = "about-this-copy.txt"
NOTE_TEXT = b"""This folder is the running copy of a Pfahler hub. It holds names and passwords.
If that hub is lost, go on from here on another machine:

    pfahler hub FOLDER/game.toml --data FOLDER

Give it the same --host, --port and --url as before.
"""


class RunningCopy:
    """One thread calls `catch_up`; any may read `fault` and `lines_behind`. It never holds up a tap."""

    def __init__(self, rounds: Rounds, game: Path, folder: Path) -> None:
        """Raises PfahlerError for a folder that is, or lies in, the data directory."""
        if folder.resolve().is_relative_to(rounds.data.resolve()):
            raise PfahlerError(
                f"--copy-to: {folder} is in the data directory. Name a folder on another disk."
            )
        self.folder = folder
        self.fault: str | None = None
        """Why the last try failed, if it did."""
        self.shares_the_disk = False
        self._rounds, self._copies, self._game = rounds, Rounds(folder), game
        self._open: ExitStack | None = None
        self._writer: Journal | None = None
        self._latest_t = -inf
        self._finished: set[int] = set()
        self._files: dict[str, bytes | None] = {}
        self._has = (0, 0)

    def lines_behind(self, number: int, last_line: int) -> int:
        """Return how many of a round's lines are not yet on the other disk."""
        copied_round, lines = self._has
        return max(last_line - lines, 0) if copied_round == number else last_line

    def catch_up(self, number: int, current: Journal) -> None:
        """Copy what is new, given a frozen journal of the current round. A failure is kept in `fault`."""
        try:
            # An open file still takes writes after it was deleted, or its disk was detached.
            if self._writer and not self._writer.path.exists():
                self.close()
            self._open = self._open or self._claim_folder()
            self._copy_files(current)
            for past in set(self._rounds.numbers()) - self._finished:
                if past < number:
                    with self._rounds.read(past) as journal:
                        self._copy_journal(past, journal)
                    self._finished.add(past)
            self._copy_journal(number, current)
            self._has, self.fault = (number, current.last_line()), None
            self._delete_forgotten()
        except (PfahlerError, OSError) as error:
            self.fault = f"The copy in {self.folder} is not being kept: {error}"
            self.close()

    def close(self) -> None:
        """Let go of the folder. The next `catch_up` looks at it afresh, since it may be another disk's."""
        self._close_writer()
        if self._open:
            with suppress(OSError):
                self._open.close()
        self._open, self._finished, self._files = None, set(), {}

    def _claim_folder(self) -> ExitStack:
        # Not the folders above it: with the stick pulled out, they would be made on the hub's own disk.
        if not self.folder.parent.is_dir():
            raise PfahlerError(f"there is no {self.folder.parent}. Plug its disk in.")
        make_folder(self.folder)
        if not (self.folder / NOTE).exists():
            if any(not path.name.startswith(".") for path in self.folder.iterdir()):
                raise PfahlerError("that folder holds other files. Name a new one.")
            write_whole(self.folder / NOTE, NOTE_TEXT)
        with ExitStack() as stack:
            stack.enter_context(self._copies.locked())
            theirs = SecretStore(self.folder).known("staff").get("gm")
            if theirs not in (None, SecretStore(self._rounds.data).known("staff").get("gm")):
                raise PfahlerError("it is the copy of another hub. Name a new folder.")
            if self._copies.current() > self._rounds.current():
                raise _gone_on_error()
            self.shares_the_disk = self.folder.stat().st_dev == self._rounds.data.stat().st_dev
            return stack.pop_all()

    def _copy_files(self, current: Journal) -> None:
        contents = {name: _content(self._rounds.data / name) for name in SMALL_FILES}
        # The organiser's own file may still name players whose data was deleted.
        is_clean = "document" in (current.fact("source") or {})
        contents[GAME] = (is_clean and _content(self._game)) or current.fact("game").encode()
        for name, content in contents.items():
            if name not in self._files or self._files[name] != content:
                if content is not None:
                    write_whole(self.folder / name, content)
                elif name != SECRETS:
                    delete(self.folder / name)
                if name == SECRETS:
                    SecretStore(self.folder).back_up()
                self._files[name] = content

    def _copy_journal(self, number: int, original: Journal) -> None:
        path = self._copies.path(number)
        if self._writer is None or self._writer.path != path:
            self._close_writer()
            self._writer = self._writer_for(number, original)
            self._latest_t = self._writer.latest_t()
        had = self._writer.last_line()
        _stage_news(self._writer, original, self._latest_t)
        self._writer.write()
        self._latest_t = max(self._latest_t, self._writer.latest_t(after=had))

    def _writer_for(self, number: int, original: Journal) -> Journal:
        path = self._copies.path(number)
        try:
            writer = Journal(path) if path.exists() else None
        except DamagedJournalError:
            writer = None
        if writer is None:
            self._copies.delete(number)
            original.copy_to(path)
            writer = Journal(path)
        with ExitStack() as on_failure:
            on_failure.callback(writer.close)
            if not _is_beginning(writer, original):
                raise _gone_on_error()
            writer.begin_writing()
            on_failure.pop_all()
        return writer

    def _delete_forgotten(self) -> None:
        """Delete the copies of rounds that went with the players' data."""
        oldest = self._rounds.numbers()[0]
        for number in self._copies.numbers():
            if number < oldest:
                Backups(self._copies).delete_all()
                self._copies.delete(number)

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None


def _stage_news(copy: Journal, original: Journal, latest_t: float) -> None:
    """Stage all that the copy lacks of a frozen journal. `latest_t` is the copy's highest `t`."""
    has, stage = copy.last_line(), copy.writer.stage
    stage(INSERT, original.rows(f"SELECT {COLUMNS} FROM entries WHERE line > ? ORDER BY line", has))
    if (since := original.revised_since(has, latest_t)) is not None:
        query = "SELECT ok, code, message, notes, changes, line FROM entries WHERE t >= ? AND line <= ?"
        stage(REVISE, original.rows(query, since, has))
    # A snapshot is large, and the copy opens without it.
    for statement, table in ((FACT, "facts WHERE name != 'snapshot'"), (SHIFT, "boots"), (HOLD, "held")):
        query = f"SELECT * FROM {table}"
        stage(statement, list(set(original.rows(query)) - set(copy.rows(query))))


def _is_beginning(copy: Journal, original: Journal) -> bool:
    """Return whether the original is of the same round, and has all that the copy has."""
    query, last = "SELECT t, sender, key, input FROM entries WHERE line = ?", copy.last_line()
    return copy.fact("round") == original.fact("round") and copy.rows(query, last) == original.rows(
        query, last
    )


def _content(path: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return None


def _gone_on_error() -> PfahlerError:
    return PfahlerError(
        "it holds play that this hub lacks. Go on from it, with that folder as --data, or name a new one."
    )
