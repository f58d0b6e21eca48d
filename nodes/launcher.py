"""Starts the version of a Pi's program that is due: the installed one, or one that came from the hub."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from firmware.slots import FOLDER, choose
from props.programs import linux_program

# The folder of the version that this process runs, if that came from the hub.
RUNNING = "PFAHLER_NODE_PROGRAM"


def launch(data: Path) -> str:
    """Return the version that is running. If another is due, this process becomes that one instead."""
    if running := os.environ.get(RUNNING):
        return Path(running).name
    if (version := choose(str(data / FOLDER))) and (folder := data.resolve() / FOLDER / version).is_dir():
        os.environ[RUNNING] = str(folder)
        _become("-c", f"import os, sys; sys.path[0] = os.environ['{RUNNING}']; import nodes.__main__")
    return linux_program().version


def restart() -> NoReturn:
    """Become the installed program again, which chooses anew. systemd sees the same process go on."""
    os.environ.pop(RUNNING, None)
    _become("-m", "nodes")


def _become(*start: str) -> NoReturn:
    os.execv(sys.executable, [sys.executable, *start, *sys.argv[1:]])
