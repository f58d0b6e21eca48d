"""Writing values into a game file's text, the way that a person would have typed them."""

import tomllib
from collections.abc import Mapping, MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, InlineTable, Item, Table

from props.errors import InvalidInputError
from props.gamefile.merge_patch import diff, merge
from props.gamefile.syntax import parse_toml


def patched(text: str, patch: Mapping[str, Any]) -> str:
    """Return the text with a merge patch applied.

    Raises InvalidInputError if it would not then read as meant.
    """
    before = parse_toml(text, "the game file")
    after = merge(before, patch)
    document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
    for key, change in diff(before, after).items():
        if isinstance(change, Mapping) and key not in document:
            document[key] = tomlkit.table()
        _apply(document, {key: change})
    result = document.as_string()
    try:
        differences = diff(tomllib.loads(result), after)
    except tomllib.TOMLDecodeError:
        differences = dict(patch)
    if differences := {key: change for key, change in differences.items() if _says_something(change)}:
        raise InvalidInputError(
            f"{next(iter(differences))}: the change cannot be written into the file as it is laid out. "
            "Put that table's keys together under one [heading], and try again."
        )
    return result


def written(value: object) -> str:
    """Return a value as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = [f"{tomlkit.key(key).as_string()} = {written(inner)}" for key, inner in value.items()]
        return "{ " + ", ".join(pairs) + " }" if pairs else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    item: Item = tomlkit.item(value)
    return item.as_string()


def _says_something(change: object) -> bool:
    """Return False for nan, and for an empty table, which vanishes with its last dotted key."""
    if isinstance(change, Mapping):
        return any(map(_says_something, change.values()))
    return change == change


def _apply(table: MutableMapping[str, Any], patch: Mapping[str, Any]) -> None:
    for key, change in patch.items():
        old = table.get(key)
        if change is None:
            _delete(table, key)
        elif isinstance(change, Mapping) and isinstance(old, InlineTable):
            # Changing an inline table in place leaves its spaces and commas askew.
            table[key] = tomlkit.value(written(merge(old.unwrap(), change)))
        elif isinstance(change, Mapping) and isinstance(old, MutableMapping):
            _apply(old, change)
        elif isinstance(change, list) and isinstance(old, Array) and "\n" in old.as_string():
            _change_items(old, change)
        elif isinstance(change, list) and isinstance(old, AoT) and change and _are_tables(change):
            _change_tables(old, change)
        elif old is None and isinstance(table, Table) and not table.is_super_table():
            _append(table, key, tomlkit.value(written(change)))
        else:
            table[key] = tomlkit.value(written(change))


def _are_tables(values: list[Any]) -> bool:
    return all(isinstance(value, Mapping) for value in values)


def _change_items(array: Array, values: list[Any]) -> None:
    """Change only the items that differ, so that a list of many lines keeps the comments of the rest."""
    old, new = [written(value) for value in array.unwrap()], [written(value) for value in values]
    for kind, start, end, first, last in reversed(SequenceMatcher(None, old, new).get_opcodes()):
        if kind == "equal":
            continue
        kept = min(end - start, last - first)
        for offset in range(kept):
            array[start + offset] = tomlkit.value(new[first + offset])
        for position in reversed(range(start + kept, end)):
            del array[position]
        for offset in range(kept, last - first):
            array.insert(start + offset, tomlkit.value(new[first + offset]))


def _change_tables(tables: AoT, values: list[Any]) -> None:
    """Change a list of [[headings]] one table at a time."""
    closing = _take_closing(tables)
    for table, value in zip(tables, values, strict=False):
        _apply(table, diff(table.unwrap(), value))
    while len(tables) > len(values):
        del tables[-1]
    for value in values[len(tables) :]:
        tables.append(tomlkit.table())
        _apply(tables[-1], value)
    _last_body(tables).extend(closing)


def _delete(table: MutableMapping[str, Any], key: str) -> None:
    """Delete a key. A [heading] leaves behind its last comments, which introduce the next heading."""
    holder = table.value if isinstance(table, Table) else table
    old = table[key]
    if not isinstance(old, Table | AoT) or not isinstance(holder, Container):
        del table[key]
        return
    position = next(n for n, (name, _) in enumerate(holder.body) if name and name.key == key)
    closing = "".join(item.as_string() for _, item in _take_closing(old))
    del table[key]
    if "#" in closing:
        holder.body[position] = (None, tomlkit.ws(closing.lstrip("\n")))


def _append(table: Table, key: str, item: Item) -> None:
    """Add a key above the table's last blank lines and comments, which introduce the next heading."""
    body = table.value.body
    closing = []
    while body and body[-1][0] is None:
        closing.append(body.pop())
    table[key] = item
    body.extend(reversed(closing))


def _last_body(item: Table | AoT) -> list[tuple[Any, Item]]:
    body = (item.body[-1] if isinstance(item, AoT) else item).value.body
    return _last_body(last) if body and isinstance(last := body[-1][1], Table | AoT) else body


def _take_closing(item: Table | AoT) -> list[tuple[Any, Item]]:
    body = _last_body(item)
    closing: list[tuple[Any, Item]] = []
    while body and body[-1][0] is None:
        closing.insert(0, body.pop())
    return closing
