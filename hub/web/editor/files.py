"""The pictures and sounds that belong to a game."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from hub.web.editor.draft import DATA
from props.gamefile.cue_parts import MEDIA_FILES
from props.gamefile.fields import Document

SUFFIXES = tuple(MEDIA_FILES)
LONGEST_NAME = 200


def named_files(document: Document, folder: Path) -> list[str]:
    """Return the files in a game's folder that its document names, as paths from that folder."""
    names = dict.fromkeys(str(PurePosixPath(text.strip().replace("\\", "/"))) for text in _texts(document))
    root = folder.resolve()
    return [
        name
        for name in names
        if can_belong(name) and (path := root / name).is_file() and path.resolve().is_relative_to(root)
    ]


def can_belong(name: str) -> bool:
    """Whether this path names a picture or a sound inside a game's folder, and outside the hub's data."""
    parts = name.split("/")
    return (
        name.lower().endswith(SUFFIXES)
        and len(name.encode(errors="replace")) <= LONGEST_NAME
        and parts[0].lower().rstrip(". ") != DATA
        and all(re.fullmatch(r"[^.\\:][^\\:]*", part) and part.isprintable() for part in parts)
    )


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.strip().lower().endswith(SUFFIXES):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
