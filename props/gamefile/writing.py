"""Writing values into a game file's text, the way that a person would have typed them."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Item, Table

from props.gamefile.edits import diff, merge
from props.gamefile.syntax import parse_toml


def patched(text: str, patch: Mapping[str, Any]) -> str:
    before = parse_toml(text, "the game file")
    document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
    for key, change in diff(before, merge(before, patch)).items():
        if isinstance(change, Mapping) and key not in document:
            document[key] = tomlkit.table()
        _apply(document, {key: change})
    return document.as_string()


def written(value: object) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = [f"{tomlkit.key(key).as_string()} = {written(inner)}" for key, inner in value.items()]
        return "{ " + ", ".join(pairs) + " }" if pairs else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    item: Item = tomlkit.item(value)
    return item.as_string()


def _apply(table: MutableMapping[str, Any], patch: Mapping[str, Any]) -> None:
    for key, change in patch.items():
        old = table.get(key)
        if change is None:
            del table[key]
        elif isinstance(change, Mapping) and isinstance(old, InlineTable):
            # Changing an inline table in place leaves its spaces and commas askew.
            table[key] = tomlkit.value(written(merge(old.unwrap(), change)))
        elif isinstance(change, Mapping) and isinstance(old, MutableMapping):
            _apply(old, change)
        elif old is None and isinstance(table, Table) and not table.is_super_table():
            _append(table, key, tomlkit.value(written(change)))
        else:
            table[key] = tomlkit.value(written(change))


def _append(table: Table, key: str, item: Item) -> None:
    """Add a key above the table's last blank lines and comments, which introduce the next heading."""
    body = table.value.body
    closing = []
    while body and body[-1][0] is None:
        closing.append(body.pop())
    table[key] = item
    body.extend(reversed(closing))
