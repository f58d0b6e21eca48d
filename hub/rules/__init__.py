"""The games. Each is a package here, named as the game file's `rules`, whose `GAME` is its `Game` class."""

from importlib import import_module
from typing import Any

from hub.rules.game import Game
from props.gamefile import GameFile


def blank_game(file: GameFile) -> Game[Any]:
    """A game with empty tables, for the journal to fill."""
    game: Game[Any] = import_module(f"hub.games.{file.rules}.rules").GAME(file)
    return game


def new_game(file: GameFile) -> Game[Any]:
    """A game as its file sets it up."""
    game = blank_game(file)
    game.lay_out()
    return game
