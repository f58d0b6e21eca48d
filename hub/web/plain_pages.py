"""The pages of a game that brings none: how it stands, the viewer's own state, and the staff's panels."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from hub.rules.verdict import sentence
from hub.web.page import Page, render
from hub.web.plugins import GamePlugin


def plain_home(page: Page, template: str = "plain_home.html", **context: Any) -> str:
    """Render the default home page, or a game's template that extends it and fills its block `own`."""
    rows = page.view.get("players")
    players = rows if page.backstage and isinstance(rows, dict) else {}
    return render(
        template,
        standing=page.game.standing(),
        own=_facts(page, page.view.get("me")),
        players={player: _facts(page, row) for player, row in players.items()},
        **context,
    )


def _scan(page: Page, thing: str, _code: str) -> ResponseReturnValue:
    section, _, thing_id = thing.partition("/")
    return plain_home(page, scanned=page.game.setup.name_of(thing_id, section))


def _facts(page: Page, row: object) -> list[tuple[str, str]]:
    """Return a row of the state as labels and words."""
    fields = row if isinstance(row, dict) else {}
    return [
        (sentence(key.replace("_", " ")), _words(page, value))
        for key, value in fields.items()
        if key not in ("id", "name")
    ]


def _words(page: Page, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{_words(page, key)}: {_words(page, inner)}" for key, inner in value.items()]
    if isinstance(value, list | tuple):
        return ", ".join(_words(page, inner) for inner in value) or "none"
    return "none" if value is None else str(page.game.setup.name_of(str(value)))


PLUGIN = GamePlugin(blueprint=Blueprint("plain", __name__), home=plain_home, scan=_scan)
