"""The organiser's own sounds, which lie beside the game file."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from props.errors import quoted, suggestion
from props.gamefile import GameFile
from props.gamefile.cues import SOUND_FILES

# A phone holds a sound unpacked, at some twenty times this size.
LARGEST_MB = 10


def sound_files(game: GameFile) -> list[str]:
    """Each as a path from the game file's folder."""
    return sorted({cue.sound_file for cue in game.cues.values() if cue.sound_file})


def unplayable(game: GameFile, folder: Path) -> Iterator[str]:
    """What is wrong with the sound files that the cues name."""
    for cue_id, cue in game.cues.items():
        if cue.sound_file and (fault := _fault(folder / cue.sound_file)):
            yield f"cues.{cue_id}.sound: {quoted(cue.sound_file)} {fault}"


def alias(folder: Path, name: str) -> str:
    """What a speaker page knows a file by. The name could tell a secret, and the file may be replaced."""
    try:
        changed = (folder / name).stat().st_mtime_ns
    except OSError:
        changed = 0
    return hashlib.sha256(f"{changed}/{name}".encode()).hexdigest()[:16]


def _fault(path: Path) -> str | None:
    try:
        with path.open("rb"):
            size = path.stat().st_size
    except FileNotFoundError:
        others = [other.name for other in path.parent.glob("*") if other.suffix.lower() in SOUND_FILES]
        return f"is not beside the game file. {suggestion(path.name, others) if others else 'Put it there.'}"
    except OSError as error:
        return f"cannot be read ({error.strerror}). Check the path and its rights."
    if size > LARGEST_MB * 1_000_000:
        return f"is over {LARGEST_MB} MB. Shorten it, or save it as an MP3."
    return None if size else "is empty. Copy it again."
