"""The game file. docs/game-file.md describes it for the people who write one."""

import logging
from dataclasses import dataclass
from pathlib import Path

from props.errors import quoted
from props.gamefile.base import GameFile
from props.gamefile.limits import LARGEST_FILE
from props.gamefile.syntax import parse_toml
from props.gamefile.validation import validate
from props.text import WESTERN, decode, read_bytes, refuse_over

__all__ = ["LARGEST_FILE", "GameFile", "Source", "parse_game", "read_game", "validate"]

log = logging.getLogger("pfahler")


@dataclass(frozen=True)
class Source:
    """A game, with the text that it was read from and the name that errors call it by."""

    name: str
    text: str
    game: GameFile


def read_game(path: Path) -> Source:
    """Read a game file. Raises InvalidInputError with every fault that it has."""
    data, name = read_bytes(path, LARGEST_FILE), str(path)
    text, encoding = decode(data, name)
    if encoding == WESTERN:
        number, word = next(
            (number, word)
            for number, line in enumerate(text.split("\n"), 1)
            for word in line.split(" ")
            if not word.isascii()
        )
        log.warning(
            "%s: line %d: this is not UTF-8, so it was read as Western European, which gives %s. "
            "If that is wrong, save the file again as UTF-8.",
            name,
            number,
            quoted(word.strip('",')),
        )
    return parse_game(text, name)


def parse_game(text: str, name: str) -> Source:
    """Read the text of a game file. Raises InvalidInputError, whose messages begin with `name`."""
    refuse_over(LARGEST_FILE, len(text), name)
    return Source(name, text, validate(parse_toml(text, name), name))
