"""The `roster` part of a `GameSpec`, and what stands in for it when a game leaves it out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel

from hub.roster.cells import amount, one_of, paragraphs, whole_number, yes_no
from hub.roster.kinds import Column, SheetKind
from hub.rules.spec import spec_of
from props.gamefile.base import GameFile, Player
from props.gamefile.fields import Document

_READERS: dict[str, Callable[[str], object]] = {
    "string": paragraphs,
    "integer": whole_number,
    "number": amount,
    "boolean": yes_no,
}


@dataclass(frozen=True, kw_only=True)
class Casting:
    """The sheets that a game imports, and what its new players need."""

    sheets: Sequence[SheetKind] = ()
    """The first lists the players. With none, each plain key of a player is a column."""
    equip: Callable[[Any], Document] = lambda _game: {}
    """Given the game with its new players, returns a patch with the things that they need."""
    playing: Callable[[Document], int] = lambda game: len(game.get("players", ()))
    """How many of a game's players can play. A new game needs two."""
    too_few: str = "two players"
    """The least that a new game needs, in words."""


def casting_of(game: GameFile) -> Casting:
    """Return the game's own casting, or the default."""
    return spec_of(game.rules).part("roster") or Casting()


def sheets_of(game: GameFile) -> Sequence[SheetKind]:
    """Return the kinds of sheet that a game imports, the players' first."""
    return casting_of(game).sheets or [SheetKind(columns=tuple(_plain_columns(model_of(game, "players"))))]


def equip(game: GameFile) -> Document:
    """Return a patch with the things that the game's players need and lack."""
    return casting_of(game).equip(game)


def model_of(game: GameFile, section: str) -> type[BaseModel]:
    """Return the model of one entry in a section of this game's file."""
    model: type[BaseModel] = get_args(type(game).model_fields[section].annotation)[1]
    return model


def _plain_columns(model: type[BaseModel]) -> Iterator[Column]:
    for key, schema in model.model_json_schema()["properties"].items():
        shape, title = schema.get("anyOf", [schema])[0], schema.get("title", key)
        read = one_of(title.lower(), *shape["enum"]) if "enum" in shape else _READERS.get(shape.get("type"))
        if read and key not in Player.model_fields:
            yield Column(key, (title,), read, title)
