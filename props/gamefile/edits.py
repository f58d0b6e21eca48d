"""Changes to a game, as merge patches: making and applying them, telling them, and writing them back."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from props.gamefile.faults import dotted
from props.gamefile.merge_patch import diff, merge, overlap

__all__ = ["describe", "diff", "merge", "overlap", "rewrite"]

LONGEST_VALUE = 120


def describe(old: Mapping[str, Any], patch: Mapping[str, Any]) -> list[str]:
    """Return what a patch would change, one plain line for each thing or key."""
    return list(_changes(old, patch, ()))


def rewrite(text: str, patch: Mapping[str, Any]) -> str:
    """Return a game file's text with the patch applied, and its comments and layout kept."""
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
