"""What every game is made of: tables, actions, verdicts, views, help and enrolment."""

from typing import Any

from hub.rules.game import Game
from hub.rules.spec import spec_of
from props.gamefile import GameFile


def blank_game(file: GameFile) -> Game[Any]:
    """Return a game with empty tables, for the journal to fill."""
    return spec_of(file.rules).game(file)


def new_game(file: GameFile) -> Game[Any]:
    """Return a game as its file sets it up."""
    game = blank_game(file)
    game.lay_out()
    return game
