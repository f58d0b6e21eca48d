"""The address and paper of the last PDF, kept in the data directory as `printed.json`."""

import json
import logging
from pathlib import Path
from typing import NamedTuple

from hub.storage.atomic_files import write_whole

log = logging.getLogger("pfahler")

FORMAT = 1


class LastPrint(NamedTuple):
    url: str
    """Where its QR codes lead."""
    paper: str


def last_print(data: Path) -> LastPrint | None:
    """Return what was last printed for this data directory, if that is known."""
    try:
        stored = json.loads((data / "printed.json").read_bytes())
        return LastPrint(str(stored["url"]), str(stored["paper"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def remember_print(data: Path, url: str, paper: str) -> None:
    """Note a PDF. A disk that refuses the note does not stop the printing."""
    try:
        write_whole(
            data / "printed.json", json.dumps({"format": FORMAT, "url": url, "paper": paper}).encode()
        )
    except OSError as error:
        log.warning("The address of this PDF cannot be kept in %s (%s).", data, error)
