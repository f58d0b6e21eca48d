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
MOST_ROWS = 8


class StalePressError(PfahlerError):
    """The press was meant for an earlier round, or for a row or line that is no longer the same."""


def check_round(current: str) -> None:
    """Raise StalePressError if the request names another round. One that names none passes."""
    if request.headers.get(ROUND_HEADER, current) != current:
        raise StalePressError("That was meant for an earlier round, so nothing was done. Look again.")


def stamp(game: Game[Any], table: str, key: str | None = None) -> str:
    """Name a row as it is now, or with no key a whole table. Rows are only signed, so secrets stay secret."""
    rows = game.tables[table]
    names, shown = ([table], sorted(rows.items())) if key is None else ([table, key], rows.get(key))
    signature = site().auth.signature("row", repr((names, shown)))
    return "/".join([*(quote(name, safe="") for name in names), signature])


def check_rows(game: Game[Any]) -> None:
    """Raise StalePressError unless each row that the request names is as it was stamped."""
    for given in request.headers.get(ROW_HEADER, "").split()[:MOST_ROWS]:
        names = [unquote(name) for name in given.split("/")[:-1]]
        if not (len(names) in (1, 2) and names[0] in game.tables and stamp(game, *names) == given):
            raise StalePressError(
                "That has changed since your page showed it, so nothing was done. Look again."
            )
