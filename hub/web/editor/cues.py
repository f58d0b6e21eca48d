"""What the form of a cue offers beyond its model: the names that it may use, and files of one's own."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePath

from werkzeug.datastructures import FileStorage

from hub.cues.sound_files import LIMITS_MB
from hub.storage.atomic_files import write_whole
from hub.web.editor.draft import Draft
from hub.web.editor.parts import Change, Given
from props import signals
from props.errors import InvalidInputError, quoted
from props.gamefile.codes import codes, lists_its_codes
from props.gamefile.cue_parts import PICTURE_FILES, SOUND_FILES, SOUNDS, VIDEO_FILES
from props.gamefile.fields import id_from
from props.text import refuse_over

FILES = {"sound": SOUND_FILES, "music": SOUND_FILES, "picture": PICTURE_FILES, "video": VIDEO_FILES}
"""The keys that can name a file, each with the suffixes that it takes."""
FOLDS = {
    "More about when": ("node", "door", "player", "alert", "left_s", "first_only", "delay_s"),
    "Music, picture and video": (
        "music",
        "picture",
        "video",
        "loop",
        "hold_s",
        "fade_s",
        "volume",
        "speaker",
    ),
    "Other devices": ("mqtt", "osc", "dmx"),
    "Other cues": ("stops", "then"),
}
"""The keys that most cues do without, under the headings behind which the form keeps them."""


def cue_choices(draft: Draft, name: str) -> Iterable[str]:
    """Return the values that a key such as "cues.sound" can have.

    Empty if it is not one of a cue's choices.
    """
    if name in ("cues.verdict", "cues.alert") and lists_its_codes(draft.rules):
        known = codes(draft.rules, "verdicts" if name == "cues.verdict" else "alerts")
        return sorted(set(known) - {"help"})
    plain: dict[str, Iterable[str]] = {
        "cues.sound": SOUNDS,
        "cues.music": SOUNDS,
        "cues.light.colour": signals.COLOURS,
        "cues.light.pattern": signals.PATTERNS,
    }
    return plain.get(name, ())


def add_file(draft: Draft, given: Given) -> Change:
    """Keep an uploaded sound, picture or video in the game's folder, and name it at a `cue`'s `key`."""
    cue, key, upload = str(given.get("cue")), str(given.get("key")), given.get("value")
    if not isinstance(upload, FileStorage) or cue not in draft.things("cues") or key not in FILES:
        raise InvalidInputError("Choose a cue, and a file for it.")
    name, largest = PurePath(upload.filename or ""), LIMITS_MB[key] * 1_000_000
    content = upload.read(largest + 1)
    if name.suffix.lower() not in FILES[key] or not content:
        raise InvalidInputError(f"{quoted(name)} is no {key} file. Use one of: {', '.join(FILES[key])}.")
    refuse_over(largest, len(content), name.name)
    # Named for its content too, so that it replaces no other cue's file, and Undo finds the old one.
    stem = f"{id_from(name.stem) or key}-{hashlib.sha256(content).hexdigest()[:6]}"
    path = f"media/{stem}{name.suffix.lower()}"
    (draft.folder / "media").mkdir(exist_ok=True)
    write_whole(draft.folder / path, content, 0o644)
    return Change({"cues": {cue: {key: path}}}, f"Added {name.name}")
