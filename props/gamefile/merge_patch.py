"""JSON merge patches (RFC 7386): a table merges, and null deletes."""

from collections.abc import Mapping
from typing import Any

from props.errors import InvalidInputError
from props.gamefile.fields import Document
from props.gamefile.limits import DEEPEST, TOO_DEEP


def merge(document: Mapping[str, Any], patch: Mapping[str, Any], depth: int = 0) -> Document:
    """Return the patched document.

    Neither argument changes, and the result shares what the patch leaves alone.
    """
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
    """Return the least patch that turns `old` into `new`; empty if they are the same."""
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
