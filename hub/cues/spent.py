"""A record on the disk of the once-a-round cues that have fired, so that a restart fires none again."""

import json
import logging
from pathlib import Path

from hub.storage.atomic_files import write_whole

log = logging.getLogger("pfahler")

FORMAT = 1


class Spent:
    """The record for one round. It is not in the journal, since taps wait for whoever writes there."""

    def __init__(self, data: Path, round_id: str) -> None:
        self.round = round_id
        self._path = data / "cues.json"
        self._marks = self._read()

    def spend(self, mark: str) -> bool:
        """Store a mark, before its cue fires. Returns False if it was there already."""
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
