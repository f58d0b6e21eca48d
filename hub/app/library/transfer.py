"""A game as one file to send to somebody: a zip archive of its game file, pictures and sounds."""

import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO

from hub.web.editor.draft import GAME_FILE
from hub.web.editor.files import can_belong, named_files
from hub.web.editor.folder import GameFolder
from props.errors import InvalidInputError
from props.gamefile import LARGEST_FILE
from props.gamefile.edits import rewrite
from props.gamefile.syntax import parse_toml
from props.gamefile.validation import examine
from props.text import decode_text, refuse_over

SUFFIX = ".pfahler"
LARGEST_UPLOAD = 64_000_000
LARGEST_UNPACKED = 128_000_000
MOST_ENTRIES = 2000
# The others can swell without bound inside one read.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def zipped(files: Mapping[str, bytes]) -> BytesIO:
    """Return a zip archive of these files, by their paths."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed


def exported(game: GameFolder) -> BytesIO:
    """Return the game's archive, with no Wi-Fi in its file. Raises InvalidInputError if too large."""
    draft = game.read()
    text = rewrite(draft.text, {"wifi": None}) if "wifi" in parse_toml(draft.text, GAME_FILE) else draft.text
    paths = {name: game.path / name for name in named_files(draft.document, game.path)}
    if sum(path.stat().st_size for path in paths.values()) + LARGEST_FILE > LARGEST_UPLOAD:
        raise InvalidInputError(
            f"Its pictures, sounds and videos are too large for an export of {LARGEST_UPLOAD // 10**6} MB. "
            f"Copy {game.path} instead, without the folder “data”, which holds passwords."
        )
    return zipped({GAME_FILE: text.encode(), **{name: path.read_bytes() for name, path in paths.items()}})


def unpacked(upload: IO[bytes], name: str) -> tuple[str, dict[str, bytes]]:
    """Return the title and files of an exported game, a zipped game folder or a bare game file.

    A game with faults is taken, as the editor can mend those. Raises InvalidInputError for what is no game.
    """
    is_archive = upload.read(4) == b"PK\x03\x04"
    upload.seek(0)
    files = _unzipped(upload, name) if is_archive else {GAME_FILE: upload.read(LARGEST_FILE + 1)}
    refuse_over(LARGEST_FILE, len(files[GAME_FILE]), name)
    try:
        document = parse_toml(decode_text(files[GAME_FILE], name), name)
    except InvalidInputError:
        if is_archive or name.lower().endswith(".toml"):
            raise
        raise InvalidInputError(
            f"{name}: this is not a game. Choose a file that Export has made, or a game file. "
            "A list of players is imported on a game’s own page."
        ) from None
    for keys, fault in examine(document, name)[1]:
        if keys == ("rules",):
            raise InvalidInputError(f"{name}: rules: {fault}")
    return str(document.get("title") or PurePosixPath(name).stem), files


def _unzipped(upload: IO[bytes], name: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(upload) as archive:
            wanted = _wanted(archive.infolist(), name)
            files = {}
            for path, entry in wanted.items():
                with archive.open(entry) as file:
                    files[path] = file.read(entry.file_size)
            return files
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise InvalidInputError(
            f"{name}: this is damaged, or has a password. Export the game again."
        ) from None


def _wanted(entries: list[zipfile.ZipInfo], name: str) -> dict[str, zipfile.ZipInfo]:
    """Return the game file, and the pictures and sounds beside or below it, by their paths from there."""
    if len(entries) > MOST_ENTRIES:
        raise InvalidInputError(f"{name}: it holds over {MOST_ENTRIES:,} files. Export the game alone.")
    games = [entry for entry in entries if PurePosixPath(entry.filename).name == GAME_FILE]
    if not games:
        raise InvalidInputError(f"{name}: there is no {GAME_FILE} in it. Choose a file that Export has made.")
    game = min(games, key=lambda entry: entry.filename.count("/"))
    folder = game.filename.removesuffix(GAME_FILE)
    inside = {
        entry.filename.removeprefix(folder): entry for entry in entries if entry.filename.startswith(folder)
    }
    wanted = {path: entry for path, entry in inside.items() if can_belong(path)} | {GAME_FILE: game}
    refuse_over(LARGEST_UNPACKED, sum(entry.file_size for entry in wanted.values()), f"{name}, unpacked")
    if any(entry.compress_type not in METHODS for entry in wanted.values()):
        raise InvalidInputError(f"{name}: it is packed in an unusual way. Export the game again.")
    return wanted
