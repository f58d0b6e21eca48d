"""A file on the desktop that runs `pfahler open`, in each system's own form."""

import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple


class Launcher(NamedTuple):
    name: str
    content: bytes


def launcher(command: Sequence[str], platform: str = sys.platform) -> Launcher:
    """Return a launcher that runs the command in a terminal, whose closing stops it."""
    if platform == "win32":
        words = " ".join('"' + word.replace("%", "%%") + '"' for word in command)
        # Code page 65001 is UTF-8, for a user's name in any script. After an error, the window stays.
        return Launcher("Pfahler.cmd", f"@echo off\r\nchcp 65001 >nul\r\n{words} || pause\r\n".encode())
    if platform == "darwin":
        return Launcher("Pfahler.command", f"#!/bin/sh\nexec {shlex.join(command)}\n".encode())
    entry = f"""\
[Desktop Entry]
Type=Application
Name=Pfahler
Comment=The referee for live-action games
Icon=applications-games
Terminal=true
Exec={" ".join(map(_desktop_word, command))}
"""
    return Launcher("pfahler.desktop", entry.encode())


def _desktop_word(word: str) -> str:
    """Quote an argument, and then escape it again as the value of a key."""
    quoted = "".join(f"\\{c}" if c in '"`$\\' else c for c in word)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n") + '"'
