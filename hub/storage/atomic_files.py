"""Writing files so that a power cut leaves the old one or the new one, and never a part."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFTS = ".*.new*"
"""The pattern of what a crash during a write can leave behind."""
OPEN_FOR_S = 2.0


def write_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replace a file, and sync it. Of two writes at once, one wins whole. Raises OSError."""
    with (
        drafting(path) as draft,
        open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
    ):
        file.write(content)
        file.flush()
        sync(file.fileno())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield an unused name beside `path`. What the block writes and syncs there then takes `path`'s place."""
    draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(6)}.new")
    try:
        yield draft
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Rename a file, over any other, and sync the new name."""
    _once_closed(lambda: source.replace(target))
    sync_folder(target.parent)


def delete(path: Path) -> None:
    """Delete a file, if it is there."""
    _once_closed(lambda: path.unlink(missing_ok=True))


def sync(descriptor: int) -> None:
    """Wait until an open file is on the disk itself."""
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Some file systems can do no more than that.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def make_folder(folder: Path) -> None:
    """Make a private folder, and any above it, so that a power cut cannot take it away."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True, mode=0o700)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _once_closed(change: Callable[[], object]) -> None:
    """Windows refuses to rename or delete a file while a reader, or a virus scanner, has it open."""
    deadline = time.monotonic() + OPEN_FOR_S
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.02)
    change()
