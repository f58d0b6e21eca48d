"""The actions behind every form: set a value, add a thing, and remove one."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from math import isfinite
from typing import Any

from hub.web.editor.documents import listed, table, value_at, with_value
from hub.web.editor.draft import Draft
from hub.web.editor.parts import Change, Given, Keys
from hub.web.editor.schema import Field, Shape, field_at, fields_of
from props.errors import InvalidInputError, quoted
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document, free_id, id_from, numbered
from props.gamefile.limits import DEEPEST

FIXED = ("format", "rules")
NARROWING = ("cues.node", "cues.door", "cues.player")
"""A cue that loses the last of these would follow every node, door or player, and is removed instead."""
LARGEST_NUMBER = 10**15


def set_value(draft: Draft, given: Given) -> Change:
    """Put `value`, as it was typed, at `keys`. An empty one deletes the key."""
    keys = keys_in(given)
    field = _field(draft, keys)
    value = read_value(field.shape, given.get("value", ""), value_at(draft.document, keys))
    if value is None and field.is_required:
        raise InvalidInputError(f"{draft.label_of(keys)} cannot be empty. Fill it in.")
    if keys[0] == "players" and keys[2:] == ("name",) and value:
        _refuse_namesake(draft, str(value), keys[1])
    document = with_value(draft.document, keys, value)
    for key in _keys_in_use(draft, draft.document, keys[:-1]) - _keys_in_use(draft, document, keys[:-1]):
        document = with_value(document, (*keys[:-1], key), None)
    return Change(_followed_up(draft, document), f"Changed {draft.label_of(keys).lower()}")


def add(draft: Draft, given: Given) -> Change:
    """Add to the list or the mapping at `keys`. A mapping's new entry is called `name`."""
    keys = keys_in(given)
    shape, name = _field(draft, keys).shape, " ".join(str(given.get("name", "")).split())
    if shape.item is None:
        raise InvalidInputError(f"Nothing can be added to {draft.label_of(keys).lower()}.")
    if shape.kind == "list":
        position = len(listed(value_at(draft.document, keys)))
        document = with_value(draft.document, (*keys, position), _first_value(draft, shape.item))
        return Change(diff(draft.document, document), f"Added to {draft.label_of(keys).lower()}")
    if not name:
        raise InvalidInputError("Give it a name first.")
    if len(keys) == 1 and shape.holds_things:
        return _add_thing(draft, str(keys[0]), shape.item, name)
    if name in table(value_at(draft.document, keys)):
        raise InvalidInputError(f"{quoted(name)} is there already. Change that one, or give another name.")
    document = with_value(draft.document, (*keys, name), _first_value(draft, shape.item))
    return Change(diff(draft.document, document), f"Added {name}")


def remove(draft: Draft, given: Given) -> Change:
    """Remove what is at `keys`. For a thing, also every mention of it, and what cannot do without it."""
    keys = keys_in(given)
    if value_at(draft.document, keys) is None:
        raise InvalidInputError("That is gone already.")
    if len(keys) != 2 or keys[0] not in draft.sections:
        document = with_value(draft.document, keys, None)
        return Change(diff(draft.document, document), f"Removed from {draft.label_of(keys[:-1]).lower()}")
    return remove_thing(draft, str(keys[0]), str(keys[1]))


def remove_thing(draft: Draft, section: str, thing_id: str) -> Change:
    """Remove a thing, each mention of it and whatever needs it.

    Raises InvalidInputError if the game itself needs it.
    """
    document, removed = draft.document, [(section, thing_id)]
    for gone in removed:
        document = with_value(document, gone, None)
        removed += [keys for keys in draft.editor.goes_with(draft, *gone) if keys not in removed]
        # From the end, so that the positions of a list's earlier items still hold.
        for keys in reversed(list(_mentions(draft.shape, document, (), gone))):
            if len(keys) == 2 and keys[0] in draft.sections:
                removed += {(str(keys[0]), str(keys[1]))} - set(removed)
            elif keys:
                document = with_value(document, keys, None)
                if draft.key_name(keys) in NARROWING and value_at(document, keys[:3]) is None:
                    removed += {("cues", str(keys[1]))} - set(removed)
            else:
                raise InvalidInputError(
                    f"The game cannot do without {draft.name_of(*gone)}. Choose another in Settings first."
                )
    first, *others = (draft.name_of(*gone) for gone in removed)
    more = f", and with it {', '.join(others[:4])}{', …' if others[4:] else ''}" if others else ""
    return Change(_followed_up(draft, document), f"Removed {first}{more}", (section,))


def keys_in(given: Given) -> Keys:
    """Return the request's `keys`. Raises InvalidInputError if they are malformed or may not change."""
    keys = given.get("keys")
    is_sound = isinstance(keys, list) and 0 < len(keys) <= DEEPEST and isinstance(keys[0], str)
    if not is_sound or not all(type(k) is str or (type(k) is int and k >= 0) for k in listed(keys)):
        raise InvalidInputError('keys: give the way to a value, such as ["players", "ana", "name"].')
    if listed(keys)[0] in FIXED:
        raise InvalidInputError("A game keeps its format and its rules. Make a new game instead.")
    return tuple(listed(keys))


def read_value(shape: Shape, typed: object, old: object = None) -> Any:
    """Return what a control holds, as a value for the file. None if it is empty."""
    if shape.kind == "list" and shape.item:
        return _read_list(shape.item, typed, old)
    if shape.kind == "switch":
        return typed is True or typed == "true"
    if not (text := str(typed).replace("\r\n", "\n").strip()):
        return None
    if shape.kind in ("integer", "number"):
        return _number(shape, text)
    try:
        if shape.kind == "moment":
            return datetime.fromisoformat(text)
        return tomllib.loads(f"value = {text}")["value"] if shape.kind == "toml" else text
    except (ValueError, RecursionError):
        example = "2027-06-04 18:00" if shape.kind == "moment" else '12, "text", true or ["a", "b"]'
        raise InvalidInputError(f"{quoted(text)} cannot be read. Write it like {example}.") from None


def _read_list(item: Shape, typed: object, old: object) -> Any:
    if not isinstance(typed, list):
        are_numbers = item.kind in ("integer", "number")
        typed = re.split(r"[\s,\[\]]+", str(typed)) if are_numbers else str(typed).splitlines()
    values = [value for each in typed if (value := read_value(item, each)) is not None]
    if item.kind == "choice":
        # Ticked boxes come in the page's order. The file keeps its own.
        kept = [value for value in listed(old) if str(value).lower() in values]
        values = kept + [value for value in values if value not in {str(each).lower() for each in kept}]
    if item.kind == "integer" and len(values) == 1 and not isinstance(old, list):
        return values[0]
    return values or None


def _number(shape: Shape, text: str) -> float:
    with suppress(ValueError):
        number = float(text.replace("−", "-"))
        if isfinite(number) and abs(number) < LARGEST_NUMBER:
            if number.is_integer():
                return int(number)
            if shape.kind == "number":
                return number
    wanted = "a whole number, such as 3" if shape.kind == "integer" else "a number, such as 2.5"
    raise InvalidInputError(f"{quoted(text)} cannot be read. Write {wanted}.")


def _field(draft: Draft, keys: Keys) -> Field:
    if (field := field_at(draft.spec.model, draft.document, keys)) is None:
        raise InvalidInputError(f"This game has no {quoted('.'.join(map(str, keys)))}. Reload the page.")
    if len(keys) > 2 and keys[0] in draft.sections and value_at(draft.document, keys[:2]) is None:
        raise InvalidInputError(f"{quoted(keys[1])} has been removed. Undo brings it back.")
    return field


def _keys_in_use(draft: Draft, document: Document, keys: Keys) -> set[str]:
    """Return the keys that mean something in that table. Changing a thing's kind changes them."""
    field, thing = field_at(draft.spec.model, document, keys), table(value_at(document, keys))
    if field is None or field.shape.kind != "table" or not keys:
        return set()
    return {
        inner.key
        for inner in fields_of(field.shape, thing)
        if len(keys) != 2 or draft.editor.applies(str(keys[0]), thing, inner.key)
    }


def _refuse_namesake(draft: Draft, name: str, player_id: object = None) -> None:
    others = (other for other in draft.things("players") if other != player_id)
    if any(draft.name_of("players", other).casefold() == name.casefold() for other in others):
        raise InvalidInputError(f"There is already a player named {quoted(name)}. Add an initial to one.")


def _add_thing(draft: Draft, section: str, shape: Shape, name: str) -> Change:
    if section == "players":
        _refuse_namesake(draft, name)
    taken = draft.ids
    wanted = id_from(name)
    thing_id = free_id(wanted, taken) if wanted else next(numbered(section.removesuffix("s"), taken))
    thing = _first_value(draft, shape) | draft.editor.new_thing(draft, section)
    if section == "nodes":
        thing.setdefault("role", "station")
    if section == "cues":
        thing["sound"] = "bell"
    if any(field.key == "name" for field in fields_of(shape, thing)):
        thing["name"] = name
    document = with_value(draft.document, (section, thing_id), thing)
    return Change(_followed_up(draft, document), f"Added {name}", (section, thing_id))


def _followed_up(draft: Draft, document: Document) -> Document:
    """Return the patch that leads to this document, and to whatever the game changes along with it."""
    further = draft.editor.follow_up and draft.editor.follow_up(draft, draft.changed_to(document))
    return diff(draft.document, merge(document, further or {}))


def _first_value(draft: Draft, shape: Shape) -> Any:
    """Return a value to begin from. A table gets those of its required keys that can be guessed."""
    if shape.kind == "table":
        guessed = ("choice", "integer", "number", "switch")
        required = [f for f in fields_of(shape, {}) if f.is_required and f.shape.kind in guessed]
        return {f.key: value for f in required if (value := _first_value(draft, f.shape)) != ""}
    if shape.kind == "choice":
        return next(iter(draft.things(shape.section) if shape.section else shape.choices), "")
    if shape.kind in ("integer", "number"):
        return int(shape.low or 0)
    empty: dict[str, Any] = {"switch": False, "list": [], "mapping": {}}
    return empty.get(shape.kind, "")


def _mentions(shape: Shape, value: object, keys: Keys, gone: tuple[str, str]) -> Iterator[Keys]:
    """What must be deleted for a thing to be named nowhere: an optional key, or what requires that key."""
    if shape.kind == "table":
        for field in fields_of(shape, value) if isinstance(value, dict) else ():
            inner = (*keys, field.key)
            for found in _mentions(field.shape, table(value).get(field.key), inner, gone):
                yield keys if found == inner and field.is_required else found
    elif shape.kind == "list" and shape.item:
        for position, item in enumerate(listed(value)):
            yield from dict.fromkeys(_mentions(shape.item, item, (*keys, position), gone))
    elif shape.item and shape.key:
        for key, item in table(value).items():
            if (shape.key.section, key.lower()) == gone:
                yield (*keys, key)
            else:
                yield from _mentions(shape.item, item, (*keys, key), gone)
    elif (shape.section, str(value).strip().lower()) == gone:
        yield keys
