"""What the hub says of itself to programs: its OpenAPI description, and the game files' schemas."""

from typing import Any

from flask import Blueprint, current_app
from werkzeug.exceptions import NotFound

from hub.referee.live import Referee
from hub.web.context import own_part, part
from hub.web.plugins import Plugin
from props.gamefile import registry

blueprint = Blueprint("description", __name__)


class Description(dict[str, Any]):
    """The OpenAPI document, made when it is first asked for."""


@blueprint.get("/openapi.json")
def openapi() -> dict[str, Any]:
    from hub.web.description.openapi import describe

    actions = part(Referee).query(lambda game: game.actions)
    return own_part(Description, lambda: Description(describe(current_app, actions)))


@blueprint.get("/schemas/<rules>.json")
def schema(rules: str) -> dict[str, Any]:
    from props.gamefile.schema import file_schema

    if rules not in registry.names():
        raise NotFound(registry.unknown_game(rules))
    return file_schema(rules)


PLUGIN = Plugin(blueprint=blueprint)
