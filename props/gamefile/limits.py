"""How large a game may be. Each limit is checked before the work that it bounds."""

import re
from collections.abc import Mapping
from typing import Any

from props.errors import InvalidInputError

LARGEST_FILE = 1_000_000
MOST_THINGS = 2000
MOST_VALUES = 100_000
MOST_TABLES = 30_000
DEEPEST = 16
MOST_PROBLEMS = 100

TOO_DEEP = f"its tables and lists are nested over {DEEPEST} deep. Flatten them."
_TOO_MUCH = (
    f"it holds far too much: the limits are {MOST_THINGS:,} things and {MOST_VALUES:,} values. Take some out."
)

# An unclosed string matches too, which keeps the search linear.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]|\\.)*+"?|#[^\n]*'''
    r"""|'''(?:[^']|'(?!''))*+(?:'{3,5})?|'[^'\n]*+'?""",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{DEEPEST}}}")
_LONG_WORD = re.compile(r"\b\w{1000}")


def refuse_excess_text(text: str, name: str) -> None:
    """Raise InvalidInputError for text that would cost the TOML parser too much memory."""
    bare = _STRING_OR_COMMENT.sub("s", text)
    if _LONG_KEY.search(bare):
        raise InvalidInputError(f"{name}: {TOO_DEEP}")
    if sum(map(bare.count, ".[{")) > MOST_TABLES or max(map(bare.count, "=,")) > MOST_VALUES:
        raise InvalidInputError(f"{name}: {_TOO_MUCH}")
    if _LONG_WORD.search(bare):
        raise InvalidInputError(f"{name}: a number or a key in it is over 1,000 characters long. Shorten it.")


def refuse_excess(document: Mapping[str, Any], name: str) -> None:
    """Raise InvalidInputError for a document that is past one of the limits."""
    sections = [table for key, table in document.items() if key not in ("house", "safety")]
    things = sum(len(table) for table in sections if isinstance(table, dict))
    if things > MOST_THINGS:
        raise InvalidInputError(
            f"{name}: it has {things:,} things, and the limit is {MOST_THINGS:,}. Take some out."
        )
    level, values = list(document.values()), 0
    for _ in range(DEEPEST):
        if (values := values + len(level)) > MOST_VALUES:
            raise InvalidInputError(f"{name}: {_TOO_MUCH}")
        nested = [
            value.values() if isinstance(value, dict) else value
            for value in level
            if isinstance(value, dict | list)
        ]
        level = [value for inner in nested for value in inner]
    if level:
        raise InvalidInputError(f"{name}: {TOO_DEEP}")
