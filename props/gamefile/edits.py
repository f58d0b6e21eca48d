"""Changes to a game, as JSON merge patches (RFC 7386): a table merges, and null deletes."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from props.errors import InvalidInputError
from props.gamefile.faults import dotted
from props.gamefile.fields import Document
from props.gamefile.limits import DEEPEST, TOO_DEEP

LONGEST_VALUE = 120


def merge(document: Mapping[str, Any], patch: Mapping[str, Any], depth: int = 0) -> Document:
    """The patched document. Neither argument changes, and the result shares what the patch leaves alone."""
    if depth > DEEPEST:
        raise InvalidInputError(f"The change: {TOO_DEEP}")
    merged = dict(document)
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, Mapping):
            old = merged.get(key)
            merged[key] = merge(old if isinstance(old, Mapping) else {}, value, depth + 1)
        else:
            merged[key] = value
    return merged


def diff(old: Mapping[str, Any], new: Mapping[str, Any]) -> Document:
    """The least patch that turns `old` into `new`; empty if they are the same."""
    patch: Document = {key: None for key in old if key not in new}
    for key, value in new.items():
        if isinstance(value, Mapping) and isinstance(old.get(key), Mapping):
            if inner := diff(old[key], value):
                patch[key] = inner
        elif key not in old or old[key] != value:
            patch[key] = value
    return patch


def overlap(one: Mapping[str, Any], other: Mapping[str, Any]) -> tuple[str, ...] | None:
    """The keys that lead to something which both patches change, or None if they can both be applied."""
    for key in (key for key in one if key in other):
        if not (isinstance(one[key], Mapping) and isinstance(other[key], Mapping)):
            return (key,)
        if inner := overlap(one[key], other[key]):
            return (key, *inner)
    return None


def describe(old: Mapping[str, Any], patch: Mapping[str, Any]) -> list[str]:
    """What a patch would change, one plain line for each thing or key."""
    return list(_changes(old, patch, ()))


def rewrite(text: str, patch: Mapping[str, Any]) -> str:
    """A game file's text with the patch applied, and its comments and layout kept."""
    # A hub that never writes a file back does without tomlkit's memory.
    from props.gamefile.writing import patched

    return patched(text, patch)


def _changes(old: Mapping[str, Any], patch: Mapping[str, Any], outer: tuple[str, ...]) -> Iterator[str]:
    for key, new in patch.items():
        keys, was = (*outer, key), old.get(key)
        if isinstance(new, Mapping) and (isinstance(was, Mapping) or (was is None and not outer)):
            yield from _changes(was or {}, new, keys)
        elif new == was:
            continue
        elif new is None:
            yield f"{dotted(keys)} is removed (it was {_written(was)})"
        elif was is None:
            yield f"{dotted(keys)} is added: {_written(new)}"
        else:
            yield f"{dotted(keys)} changes from {_written(was)} to {_written(new)}"


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        text = "{ " + ", ".join(f"{key} = {_written(inner)}" for key, inner in value.items()) + " }"
    else:
        text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
