"""What may fire only once in a round, and has. It is kept on the disk, so that a restart knows."""

import json
import logging
from pathlib import Path

from hub.storage.atomic_files import write_whole

log = logging.getLogger("pfahler")

FORMAT = 1


class Spent:
    """It has a file of its own, because a tap waits for whoever writes to the journal."""

    def __init__(self, data: Path, round_id: str) -> None:
        self.round = round_id
        self._path = data / "cues.json"
        self._marks = self._read()

    def spend(self, mark: str) -> bool:
        """True the first time only. The mark is stored before the cue fires."""
        if mark in self._marks:
            return False
        self._marks.add(mark)
        stored = {"format": FORMAT, "round": self.round, "spent": sorted(self._marks)}
        try:
            write_whole(self._path, json.dumps(stored).encode())
        except OSError as error:
            log.warning("%s cannot be written (%s). A cue may fire again after a restart.", self._path, error)
        return True

    def _read(self) -> set[str]:
        try:
            stored = json.loads(self._path.read_bytes())
            return {str(mark) for mark in stored["spent"]} if stored["round"] == self.round else set()
        except FileNotFoundError:
            return set()
        except (OSError, ValueError, LookupError, TypeError) as error:
            log.warning("%s cannot be read (%s). A cue that has fired may fire again.", self._path, error)
            return set()
