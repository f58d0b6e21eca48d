"""Taking players out of a game file, with all that is theirs."""

import re
from collections.abc import Collection, Iterator
from copy import deepcopy

from props.gamefile import GameFile
from props.gamefile.fields import Document
from props.gamefile.validation import examine

OWNING_KEYS = ("owner", "player")
SHORTEST_NAME = 3


def without_players(document: Document, players: Collection[str]) -> Document:
    """Return the document without these players, their things, and the cues and things that needed those.

    Any other key that names one of them, such as the wearer of a glove, is cleared, and its thing stays.
    """
    document = deepcopy(document)
    for section, things in document.items():
        if isinstance(things, dict):
            for name, thing in list(things.items()):
                is_theirs = isinstance(thing, dict) and any(
                    _names(thing.get(key), players) for key in OWNING_KEYS
                )
                if is_theirs or (section == "players" and name in players):
                    del things[name]
    if not document.get("players"):
        document.pop("players", None)
    while sum(_remove(document, keys, players) for keys, _ in examine(document, "the game")[1]):
        pass
    return document


def name_pattern(setup: GameFile) -> re.Pattern[str] | None:
    """Return what finds any player's id or name, or a word of a name, in a text. None with no players."""
    written = setup.document().get("players", ())
    names = {*written, *(setup.players[player].name for player in written)}
    # Not the words of a stand-in such as "Victim 3", which the rest of the file uses in their own right.
    names |= {
        word
        for name in names
        if not re.search(r"\d", name)
        for word in name.split()
        if len(word) >= SHORTEST_NAME and word.lower() != "the"
    }
    return re.compile(rf"\b({'|'.join(map(re.escape, sorted(names)))})\b", re.IGNORECASE) if names else None


def mentions(value: object, names: re.Pattern[str], is_nested: bool = False) -> Iterator[str]:
    """Yield the ids and texts in a document that hold one of the names."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if isinstance(inner, dict) and is_nested and names.search(key):
                yield key
            elif key not in ("rules", "role", "kind"):
                yield from mentions(inner, names, True)
    elif isinstance(value, list):
        for inner in value:
            yield from mentions(inner, names, True)
    elif isinstance(value, str) and names.search(value):
        yield value


def _remove(document: Document, keys: tuple[str | int, ...], players: Collection[str]) -> bool:
    """Take out the key or the thing at a fault. Returns whether it was still there."""
    section, name, key = (*keys, None, None)[:3]
    things = document.get(str(section))
    if not isinstance(things, dict) or name not in things:
        return document.pop(str(section), None) is not None if name is None else False
    thing = things[name]
    # A cue without one of its conditions would fire more often than was meant.
    if section != "cues" and isinstance(thing, dict) and key in thing:
        value = thing[key]
        if _names(value, players):
            del thing[key]
            if isinstance(value, list) and (others := [each for each in value if not _names(each, players)]):
                thing[key] = others
            return True
    del things[name]
    return True


def _names(value: object, players: Collection[str]) -> bool:
    """Return whether a key's value is one of the players, or a list with one in it."""
    values = value if isinstance(value, list) else [value]
    return any(isinstance(each, str) and each in players for each in values)
