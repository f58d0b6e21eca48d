"""A game's folder: its file, saved whole and never over another's change, with undo and redo."""

import hashlib
import stat
import threading
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hub.rules.spec import GameSpec
from hub.storage.atomic_files import write_whole
from hub.web.editor.draft import DATA, GAME_FILE, Draft
from hub.web.editor.parts import Change
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import LARGEST_FILE
from props.gamefile.edits import diff, overlap, rewrite
from props.text import decode_text, read_bytes, refuse_over

MOST_UNDONE = 100
VERSIONS_KEPT = 20


class ConflictError(PfahlerError):
    """The file has been changed elsewhere, and saving would lose that change."""

    def __init__(self, what: str = "The game file") -> None:
        super().__init__(
            f"{what} was changed in another tab or program, so your change was not saved. "
            "Look at it as it is now, and make your change again if you still want it."
        )


class _Step(NamedTuple):
    """One step of undo or redo: write `content`, if the file is still at the version `valid_at`."""

    valid_at: str
    content: bytes
    said: str


class GameFolder:
    """Reads and saves one game's file. It is safe to use from several threads."""

    def __init__(self, path: Path, specs: Mapping[str, GameSpec]) -> None:
        self.id, self.path = path.name, path
        self.file, self.data = path / GAME_FILE, path / DATA
        self.download: tuple[str, bytes] | None = None
        """The file that the latest action made for the browser to save."""
        self._specs = specs
        self._lock = threading.RLock()
        self._latest: Draft | None = None
        self._content = b""
        self._texts: dict[str, str] = {}
        self._undo: deque[_Step] = deque(maxlen=MOST_UNDONE)
        self._redo: deque[_Step] = deque(maxlen=MOST_UNDONE)

    def read(self) -> Draft:
        """Return the file as it is on the disk now."""
        with self._lock:
            content = read_bytes(self.file, LARGEST_FILE)
            if self._latest is None or content != self._content:
                self._latest, self._content = self._draft(content), content
                self._texts.pop(self._latest.version, None)
                self._texts[self._latest.version] = self._latest.text
                if len(self._texts) > VERSIONS_KEPT:
                    del self._texts[next(iter(self._texts))]
            return self._latest

    def at(self, version: object) -> Draft:
        """Return the version that a page was made from. Raises ConflictError if it is too old to be known."""
        with self._lock:
            if (now := self.read()).version == version:
                return now
            if not isinstance(version, str) or version not in self._texts:
                raise ConflictError
            return Draft(self._texts[version], version, self.path, self._specs)

    def apply(self, base: Draft, change: Change) -> Draft:
        """Save a change that was made to `base`. What others have changed since stays, unless they clash."""
        with self._lock:
            now = self.read()
            if now.problems:
                raise ConflictError
            if now is not base and (keys := overlap(diff(base.document, now.document), change.patch)):
                raise ConflictError(base.label_of(keys))
            if change.patch:
                content = self._encoded(rewrite(now.text, change.patch))
                if problems := self._draft(content).problems:
                    raise InvalidInputError(*problems)
                self._save(content, change.said)
            if change.notes:
                now.notes.put(**change.notes)
            return self.read()

    def replace(self, version: object, text: str) -> Draft:
        """Save this text in place of that version, faults and all."""
        with self._lock:
            if self.read().version != version:
                raise ConflictError
            self._save(self._encoded(text.replace("\r\n", "\n")), "Edited the file")
            return self.read()

    def undo(self, version: object) -> str:
        """Take back the last change, and return what it was."""
        return self._step(version, self._undo, self._redo, "undo")

    def redo(self, version: object) -> str:
        """Make the last undone change again, and return what it was."""
        return self._step(version, self._redo, self._undo, "redo")

    def history(self) -> dict[str, str | None]:
        """Return what `undo` and `redo` would each do. Neither crosses a change made by another program."""
        with self._lock:
            version = self.read().version
            return {
                name: steps[-1].said if steps and steps[-1].valid_at == version else None
                for name, steps in (("undo", self._undo), ("redo", self._redo))
            }

    def _step(self, version: object, source: deque[_Step], opposite: deque[_Step], name: str) -> str:
        with self._lock:
            if self.read().version != version:
                raise ConflictError
            if self.history()[name] is None:
                raise InvalidInputError(f"There is nothing to {name}.")
            step = source[-1]
            opposite.append(self._write(step.content, step.said))
            return source.pop().said

    def _save(self, content: bytes, said: str) -> None:
        if content != self._content:
            self._undo.append(self._write(content, said))
            self._redo.clear()

    def _write(self, content: bytes, said: str) -> _Step:
        """Replace the file, and return the step that takes that back."""
        # Another program may have saved while the change was being worked out.
        if read_bytes(self.file, LARGEST_FILE) != self._content:
            raise ConflictError
        try:
            write_whole(self.file.resolve(), content, stat.S_IMODE(self.file.stat().st_mode))
        except OSError as error:
            raise PfahlerError(
                f"{self.file} cannot be written ({error.strerror}), and is as it was. Check the disk."
            ) from None
        return _Step(_version(content), self._content, said)

    def _encoded(self, text: str) -> bytes:
        """Return the text as UTF-8, with the line ends that the file has."""
        content = text.replace("\n", "\r\n" if b"\r\n" in self._content else "\n").encode(errors="replace")
        refuse_over(LARGEST_FILE, len(content), GAME_FILE)
        return content

    def _draft(self, content: bytes) -> Draft:
        return Draft(decode_text(content, GAME_FILE), _version(content), self.path, self._specs)


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
