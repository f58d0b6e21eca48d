"""The game file. docs/game-file.md describes it for the people who write one."""

from dataclasses import dataclass
from pathlib import Path

from props.gamefile.base import GameFile
from props.gamefile.limits import LARGEST_FILE
from props.gamefile.syntax import parse_toml
from props.gamefile.validation import validate
from props.text import read_text, refuse_over

__all__ = ["LARGEST_FILE", "GameFile", "Source", "parse_game", "read_game", "validate"]


@dataclass(frozen=True)
class Source:
    """A game, with the text that it was read from and the name that errors call it by."""

    name: str
    text: str
    game: GameFile


def read_game(path: Path) -> Source:
    return parse_game(read_text(path, LARGEST_FILE), str(path))


def parse_game(text: str, name: str) -> Source:
    refuse_over(LARGEST_FILE, len(text), name)
    return Source(name, text, validate(parse_toml(text, name), name))
