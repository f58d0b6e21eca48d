"""Which version of its program a node starts. A new one gets one try, and the old one stays beside it.

Each version is a folder of its own name. `choice.json` holds `current`, the version that is known to work;
`trial`, one that has yet to prove itself; `tried`; and `attempt`, the hub's name for the last update.
A board's `main.py` reads that file and is never updated, so its format is fixed.
"""

import json
from typing import Any

from firmware.files import read_json, write_whole

FOLDER = "programs"
CHOICE = "choice.json"


def read_choice(folder: str) -> dict[str, Any]:
    try:
        return read_json(f"{folder}/{CHOICE}")
    except (OSError, ValueError):
        return {}


def write_choice(folder: str, choice: dict[str, Any]) -> None:
    write_whole(f"{folder}/{CHOICE}", json.dumps(choice).encode())


def choose(folder: str) -> str | None:
    """Return the version to start now. None is the program that a Pi's installer put there."""
    choice = read_choice(folder)
    version: str | None = choice.get("current")
    if choice.get("trial") and not choice.get("tried"):
        try:
            write_choice(folder, choice | {"tried": True})
        except OSError:
            # With no record of the try, a version that does not start would be tried for ever.
            return version
        version = choice["trial"]
    return version
