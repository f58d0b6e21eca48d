"""Reading and changing a document that may hold anything, since its file may be typed by hand."""

from collections.abc import Collection, Mapping
from typing import Any

from hub.web.editor.parts import Keys
from props.gamefile.fields import Document


def listed(value: object) -> list[Any]:
    """Return the value as a list. In a game file, a list of one can go without its brackets."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def table(value: object) -> Document:
    """Return the value if it is a table, or else an empty table."""
    return value if isinstance(value, dict) else {}


def value_at(document: object, keys: Keys) -> Any:
    """Return the value that the keys lead to, or None."""
    for key in keys:
        if isinstance(key, int):
            document = next(iter(listed(document)[key : key + 1]), None)
        else:
            document = table(document).get(key)
    return document


def with_value(document: object, keys: Keys, value: object) -> Any:
    """Return a copy that has this value at these keys.

    None deletes, and the position after a list's end adds.
    """
    if not keys:
        return value
    inner = with_value(value_at(document, keys[:1]), keys[1:], value)
    if isinstance(key := keys[0], int):
        items = listed(document)
        items[key : key + 1] = [] if inner is None else [inner]
        return items or None
    changed = {**table(document), key: inner}
    return {name: kept for name, kept in changed.items() if kept is not None}


def without(document: Mapping[str, Any], names: Collection[str]) -> Document:
    """Return a copy that lacks these keys. "cues" is a key at the top, and "props.at" a key of every prop."""
    inner = {tuple(name.split(".")) for name in names}
    return {
        section: {
            thing_id: {key: value for key, value in thing.items() if (section, key) not in inner}
            if isinstance(thing, dict)
            else thing
            for thing_id, thing in things.items()
        }
        if isinstance(things, dict)
        else things
        for section, things in document.items()
        if section not in names
    }
