"""Putting a roster's players into a game: their ids, their roles, and the props that they need."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

from hub.roster.columns import Entry, Reading
from hub.rules.spec import spec_of
from props.errors import quoted
from props.gamefile.base import GameFile, Player
from props.gamefile.fields import Document, free_id, id_from, numbered

_SAMPLE = re.compile(r"sample-[0-9]+")


@dataclass(frozen=True, kw_only=True)
class Casting:
    """What a game adds when a roster's players join it. The columns come from its model of a player."""

    assign: Callable[[Any, Document, Reading], None] = lambda _game, _players, _reading: None
    """Given the game and the patch to its players, fills in what the sheet leaves out, such as roles."""
    equip: Callable[[Any], Document] = lambda _game: {}
    """Given the game with its new players, returns a patch with the things that they need."""
    belongings: str | None = None
    """The section whose things have an `owner`. A sample player's things leave with the player."""
    playing: Callable[[Document], int] = lambda game: len(game.get("players", ()))
    """How many of a game's players can play. A new game needs two."""
    too_few: str = "two players"
    """The least that a new game needs, in words."""


def casting_of(game: GameFile) -> Casting:
    """Return the game's own casting, or the default."""
    return spec_of(game.rules).part("roster") or Casting()


def player_model(game: GameFile) -> type[Player]:
    """Return the model of one entry in this game's `players`."""
    model: type[Player] = get_args(type(game).model_fields["players"].annotation)[1]
    return model


def cast(game: GameFile, reading: Reading) -> Document:
    """A patch that adds or updates the players of a reading, and retires the samples that they replace."""
    players = _identify(game, reading)
    patch: Document = {"players": players}
    _retire_samples(game, patch)
    casting_of(game).assign(game, players, reading)
    return patch


def _same(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _identify(game: GameFile, reading: Reading) -> Document:
    claimed = {id_from(entry.id) for entry in reading.entries}
    namesakes: dict[str, list[str]] = {}
    for player_id, player in game.players.items():
        if player_id not in claimed:
            namesakes.setdefault(_same(player.name), []).append(player_id)
    belongings = casting_of(game).belongings
    others = {*game.tagged, *(getattr(game, belongings) if belongings else ())}
    taken = others | claimed
    players: Document = {}
    lines: dict[str, int] = {}
    for entry in reading.entries:
        matches = namesakes.get(_same(entry.facts.get("name", "")), [])
        if fault := _ambiguity(entry, matches, lines):
            reading.problems.append(f"line {entry.line}: {fault}")
            continue
        player_id = id_from(entry.id)
        if player_id not in game.players and matches:
            player_id = matches.pop()
        elif not player_id:
            wanted = id_from(entry.facts.get("name", ""))
            player_id = free_id(wanted, taken) if wanted else next(numbered("player", taken))
        taken.add(player_id)
        players[player_id] = _news(entry.facts, game, player_id)
    return players


def _ambiguity(entry: Entry, matches: list[str], lines: dict[str, int]) -> str | None:
    name = entry.facts.get("name", entry.id)
    if entry.id and not id_from(entry.id):
        return f"id: {quoted(entry.id)} has no Latin letter or digit. Write an id such as ana-2, or none."
    first = lines.setdefault(f"id {id_from(entry.id)}" if entry.id else f"name {_same(name)}", entry.line)
    if first != entry.line:
        return (
            f"{quoted(entry.id or name)} is on line {first} too. "
            "Delete one row, or tell two people apart by their names or in an id column."
        )
    if len(matches) > 1 and not entry.id:
        return (
            f"the game has several players named {quoted(name)}: {', '.join(matches[:5])}. Add an id column."
        )
    return None


def _news(facts: Document, game: GameFile, player_id: str) -> Document:
    """The facts that the game lacks, with the role first and the tags last, as a person would write them."""
    player = game.players.get(player_id)
    order = sorted(facts, key=lambda key: (key == "tags", key != "role"))
    return {
        key: facts[key]
        for key in order
        if key == "role" or getattr(player, key, None) != (tuple(facts[key]) if key == "tags" else facts[key])
    }


def _retire_samples(game: GameFile, patch: Document) -> None:
    section = casting_of(game).belongings
    things = getattr(game, section) if section else {}
    for player_id, player in game.players.items():
        if not _SAMPLE.fullmatch(player_id) or player_id in patch["players"]:
            continue
        owned = [thing_id for thing_id, thing in things.items() if thing.owner == player_id]
        is_untouched = player.name == f"Sample {player_id[7:]}" and not player.tags
        if is_untouched and all("sample-" in it and not getattr(things[it], "tags", ()) for it in owned):
            patch["players"][player_id] = None
            if section:
                patch.setdefault(section, {}).update(dict.fromkeys(owned))
