"""Refuses a press that was meant for something that has since changed.

A page names its round with every press. A control marked with `drawn_for` also names one row of the game.
"""

from typing import Any
from urllib.parse import quote, unquote

from flask import request

from hub.rules.game import Game
from hub.web.context import site
from props.errors import PfahlerError

ROUND_HEADER = "Pfahler-Round"
ROW_HEADER = "Pfahler-Drawn-For"
CHANGED = "That has changed since your page showed it, so nothing was done. Look again."


class StalePressError(PfahlerError):
    """The press was meant for an earlier round, or for a row or line that is no longer the same."""


def check_round(current: str) -> None:
    """Raise StalePressError if the request names another round. One that names none passes."""
    if request.headers.get(ROUND_HEADER, current) != current:
        raise StalePressError("That was meant for an earlier round, so nothing was done. Look again.")


def stamp(game: Game[Any], table: str, key: str) -> str:
    """Name a row as it is now, or its absence. The row is only signed, so a secret in it stays secret."""
    signature = site().auth.signature("row", repr((table, key, game.tables[table].get(key))))
    return f"{quote(table, safe='')}/{quote(key, safe='')}/{signature}"


def check_rows(game: Game[Any]) -> None:
    """Raise StalePressError unless each row that the request names is as it was stamped."""
    for given in request.headers.get(ROW_HEADER, "").split():
        table, _, rest = given.partition("/")
        table, key = unquote(table), unquote(rest.partition("/")[0])
        if table not in game.tables or stamp(game, table, key) != given:
            raise StalePressError(CHANGED)
