"""The errors that a user can mend. Commands print them with no traceback, and exit with status 2."""

import json
from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 60


class PfahlerError(Exception):
    """Something stands in the way. Each problem names the place, the fault and the fix."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class InvalidInputError(PfahlerError):
    """A file, an input or a message does not make sense."""


def quoted(value: object) -> str:
    """A user's value as an error shows it: in quotes, on one line, and never long."""
    text = json.dumps(value) if value is None or isinstance(value, bool) else str(value)
    if len(text) > LONGEST_QUOTE:
        text = text[:LONGEST_QUOTE] + "…"
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'


def suggestion(word: str, known: Iterable[str]) -> str:
    """What to write in place of `word`: the nearest known name, or else a few of them."""
    names = list(known)
    word = word[:LONGEST_QUOTE].lower()
    if near := get_close_matches(word, names, n=50):
        # Two letters that changed places are the likeliest slip.
        nearest = next((name for name in near if sorted(name) == sorted(word)), near[0])
        return f'Did you mean "{nearest}"?'
    if not names:
        return "This game has none."
    return "Use one of: " + ", ".join(names[:8]) + (", …" if len(names) > 8 else ".")


# The names of format 1.
Trouble = PfahlerError
Unreadable = InvalidInputError
