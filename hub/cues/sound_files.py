"""The organiser's own sounds, pictures and videos, which lie beside the game file."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from props.errors import quoted, suggestion
from props.gamefile import GameFile
from props.gamefile.cue_parts import MEDIA_FILES

# A phone holds a sound unpacked, at some twenty times this size. Music and video are played as they arrive.
LARGEST_MB = 10
LIMITS_MB = {"sound": LARGEST_MB, "picture": 20, "music": 200, "video": 1000}


def sound_files(game: GameFile) -> list[str]:
    """Return every file that the cues name, as a path from the game file's folder."""
    return sorted({name for cue in game.cues.values() for name in cue.files.values()})


def unplayable(game: GameFile, folder: Path) -> Iterator[str]:
    """Say what is wrong with the files that the cues name."""
    for cue_id, cue in game.cues.items():
        for key, name in cue.files.items():
            if fault := _fault(folder / name, key):
                yield f"cues.{cue_id}.{key}: {quoted(name)} {fault}"


def alias(folder: Path, name: str) -> str:
    """Return a file's name for pages. It hides the real name, and changes when the file does."""
    try:
        changed = (folder / name).stat().st_mtime_ns
    except OSError:
        changed = 0
    return hashlib.sha256(f"{changed}/{name}".encode()).hexdigest()[:16]


def _fault(path: Path, key: str) -> str | None:
    try:
        with path.open("rb"):
            size = path.stat().st_size
    except FileNotFoundError:
        others = [other.name for other in path.parent.glob("*") if other.suffix.lower() in MEDIA_FILES]
        return f"is not beside the game file. {suggestion(path.name, others) if others else 'Put it there.'}"
    except OSError as error:
        return f"cannot be read ({error.strerror}). Check the path and its rights."
    if size > LIMITS_MB[key] * 1_000_000:
        advice = "Shorten it, or save it as an MP3." if key in ("sound", "music") else "Save it smaller."
        return f"is over {LIMITS_MB[key]} MB. {advice}"
    return None if size else "is empty. Copy it again."
