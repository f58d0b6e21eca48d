"""The sample games, and a way to see what a changed one is refused for."""

import pytest

from props.errors import InvalidInputError
from props.gamefile import parse_game, read_game
from tests.parts import ROOT

SMALL = read_game(ROOT / "tests/games/small.toml")
EXTENDED = read_game(ROOT / "tests/games/small-extended.toml")
SHIP = read_game(ROOT / "tests/games/ship.toml")


def retyped(source, *changes):
    text = source.text
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def faults(text):
    with pytest.raises(InvalidInputError) as raised:
        parse_game(text, "night.toml")
    return list(raised.value.problems)
