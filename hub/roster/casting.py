"""Putting a roster's players into a game: their ids, their roles, and the props that they need."""

import re
import unicodedata

from hub.games.psychostalker.model import Chase
from hub.roster.columns import Entry, Reading
from props.errors import quoted
from props.gamefile.base import GameFile
from props.gamefile.fields import Document, free_id, id_from, numbered

_SAMPLE = re.compile(r"sample-[0-9]+")


def equip(game: Chase) -> Document:
    """A patch that gives each victim an exit sign, and lays a weapon at the start for each who lacks one."""
    victims = [player_id for player_id, player in game.players.items() if player.role == "victim"]
    owners = {prop.owner for prop in game.props.values()}
    taken = set(game.tagged)
    props: Document = {}
    weapons = sum(prop.kind == "weapon" for prop in game.props.values())
    names = numbered("weapon", taken)
    for _ in victims[weapons:]:
        props[next(names)] = {"kind": "weapon", "at": game.start}
    for victim in victims:
        if victim not in owners:
            taken.add(sign := free_id(f"sign-{victim[:54]}", taken))
            props[sign] = {"kind": "sign", "owner": victim}
    return {"props": props} if props else {}


def cast(game: GameFile, reading: Reading) -> Document:
    """A patch that adds or updates the players of a reading, and retires the samples that they replace."""
    players = _identify(game, reading)
    patch: Document = {"players": players}
    _retire_samples(game, patch)
    if isinstance(game, Chase):
        _give_roles(game, players, reading)
    return patch


def _same(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _identify(game: GameFile, reading: Reading) -> Document:
    claimed = {id_from(entry.id) for entry in reading.entries}
    namesakes: dict[str, list[str]] = {}
    for player_id, player in game.players.items():
        if player_id not in claimed:
            namesakes.setdefault(_same(player.name), []).append(player_id)
    others = {*game.tagged, *getattr(game, "items", ())}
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
    section = "props" if isinstance(game, Chase) else "items"
    things = getattr(game, section)
    for player_id, player in game.players.items():
        if not _SAMPLE.fullmatch(player_id) or player_id in patch["players"]:
            continue
        owned = [thing_id for thing_id, thing in things.items() if thing.owner == player_id]
        is_untouched = player.name == f"Sample {player_id[7:]}" and not player.tags
        if is_untouched and all("sample-" in it and not getattr(things[it], "tags", ()) for it in owned):
            patch["players"][player_id] = None
            patch.setdefault(section, {}).update(dict.fromkeys(owned))


def _give_roles(game: Chase, players: Document, reading: Reading) -> None:
    listed = {player_id: facts for player_id, facts in players.items() if facts is not None}
    named = [player_id for player_id, facts in listed.items() if facts.get("role") == "stalker"]
    reigning = [
        player_id
        for player_id, player in game.players.items()
        if player.role == "stalker"
        and (facts := players.get(player_id, {})) is not None
        and "role" not in facts
    ]
    if len(named) > 1:
        reading.problems.append(
            f"role: {' and '.join(named[:5])} are each the stalker. Make all but one victims."
        )
    for player_id in reigning if named else ():
        players[player_id] = {**players.get(player_id, {}), "role": "victim"}
        reading.notes.append(f"{game.name_of(player_id)} was the stalker, and is now a victim.")
    wants_stalker = not named and not reigning
    for player_id, facts in listed.items():
        if "role" not in facts and player_id not in game.players:
            players[player_id] = {"role": "stalker" if wants_stalker else "victim", **facts}
            if wants_stalker:
                reading.notes.append(f"{facts.get('name', player_id)} comes first, and so is the stalker.")
            wants_stalker = False
