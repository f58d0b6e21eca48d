import pytest

from hub.testing import CHECKS, Script
from props.gamefile import read_game
from tests.hubs import GAMES

PLAY = [
    {"do": "badge", "player": "ada", "on": True},
    {"do": "tap", "node": "central", "tag": "bo"},
    {"do": "write", "as": "Cook", "text": "The soup is off.", "to": ["bo"], "at": "2027-06-04T18:05"},
    {"do": "pay", "player": "ada", "to": "bo", "amount": 0.1},
    {"do": "use", "player": "ada", "item": "tonic"},
    {"do": "confide", "player": "ada", "text": "Bo is a spy."},
    {"do": "find", "player": "bo", "item": "locket"},
    {"do": "damage", "player": "bo", "hp": 8},
    {"do": "heal", "player": "bo", "hp": 1},
    {"do": "remove", "player": "ada"},
]
SECRETS = {"false name": ["ada"], "a spy": ["ada"], "soup": ["bo"], "Locket": ["bo"]}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_a_cast_keeps_what_every_game_must(check):
    inputs = [{"t": 60 * minute, **given} for minute, given in enumerate(PLAY)]
    check(Script(read_game(GAMES / "ship-cast.toml"), inputs, SECRETS))
