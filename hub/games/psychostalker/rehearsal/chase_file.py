"""Refusing to plan the game file of another game."""

from hub.games.psychostalker.model import Chase
from props.errors import InvalidInputError
from props.gamefile import Source


def chase_in(source: Source, done: str) -> Chase:
    if not isinstance(source.game, Chase):
        raise InvalidInputError(
            f'{source.name}: rules: a game of "{source.game.rules}" cannot be {done}, as it has no keys '
            f"to hide. To see it played: pfahler demo --rules {source.game.rules}"
        )
    return source.game
