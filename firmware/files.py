# ruff: noqa: PTH102, PTH106, PTH107, PTH116, PTH123, PTH208
"""Files, with only the calls that MicroPython has too. Paths are text, with / between their levels."""

import json
import os
from typing import Any

IS_FOLDER = 0x4000


def write_whole(path: str, content: bytes) -> None:
    """Replace a file so that a power cut leaves either the old one or the new one."""
    with open(path + ".new", "wb") as file:
        file.write(content)
        sync(file)
    getattr(os, "replace", os.rename)(path + ".new", path)


def sync(file: Any) -> None:
    # MicroPython has no fsync: its file systems store a file as they close it.
    if hasattr(os, "fsync"):
        file.flush()
        os.fsync(file.fileno())


def read_json(path: str) -> dict[str, Any]:
    """Return the JSON object in a file. Raises OSError, or ValueError if it holds none."""
    with open(path, "rb") as file:
        found = json.loads(file.read())
    if not isinstance(found, dict):
        raise ValueError(path)
    return found


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def make_folders(path: str) -> None:
    if path and not exists(path):
        make_folders(path[: max(0, path.rfind("/"))])
        os.mkdir(path)


def remove(path: str) -> None:
    """Remove a file, or a folder with all that is in it."""
    if not exists(path):
        return
    if os.stat(path)[0] & IS_FOLDER:
        for name in os.listdir(path):
            remove(f"{path}/{name}")
        os.rmdir(path)
    else:
        os.remove(path)
