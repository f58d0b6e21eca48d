"""What the editor remembers of a game beside its file: which steps were done, and how."""

import json
import threading
from pathlib import Path
from typing import Any

from hub.storage.atomic_files import write_whole
from hub.web.editor.documents import table
from props.gamefile.fields import Document

_writing = threading.Lock()


class Notes:
    """One table for each step, in `editor.json`. If that is lost, the steps only show as not yet done."""

    def __init__(self, data: Path) -> None:
        self._path = data / "editor.json"

    def get(self, step: str) -> Document:
        """Return a step's notes, or an empty table."""
        return table(self._read().get(step))

    def put(self, **steps: Any) -> None:
        """Replace the notes of these steps."""
        with _writing:
            self._path.parent.mkdir(exist_ok=True, mode=0o700)
            write_whole(self._path, json.dumps(self._read() | steps, indent=1).encode())

    def _read(self) -> Document:
        try:
            return table(json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}
