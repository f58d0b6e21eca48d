"""The errors that a user can mend. Commands print them with no traceback, and exit with status 2."""

import json
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

LONGEST_QUOTE = 60


class PfahlerError(Exception):
    """Something stands in the way. Each problem names the place, the fault and the fix."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class InvalidInputError(PfahlerError):
    """A file, an input or a message does not make sense."""


def quoted(value: object) -> str:
    """Return a user's value as an error shows it: in quotes, on one line, and never long."""
    text = json.dumps(value) if value is None or isinstance(value, bool) else str(value)
    if len(text) > LONGEST_QUOTE:
        text = text[:LONGEST_QUOTE] + "…"
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Return the known name of which `word` is most likely a slip, or None if none is close."""
    word = word[:LONGEST_QUOTE].lower()
    close = [name for name in get_close_matches(word, list(known), n=50) if _is_slip(word, name)]
    # Two letters that changed places are the likeliest slip.
    return next((name for name in close if sorted(name) == sorted(word)), close[0] if close else None)


def _is_slip(word: str, name: str) -> bool:
    """Letters out of order, one letter wrong (two in a long word), or a name cut short or drawn out."""
    shorter, longer = sorted((word, name), key=len)
    if sorted(word) == sorted(name) or (len(shorter) >= 3 and longer.startswith(shorter)):
        return True
    edits = [op for op in SequenceMatcher(None, word, name).get_opcodes() if op[0] != "equal"]
    wrong = sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in edits)
    # With two digits changed, a room's number is another room's.
    is_long = len(longer) >= 7 and not any(c.isdigit() for _, i1, i2, _, _ in edits for c in word[i1:i2])
    return wrong <= 1 + is_long


def suggestion(word: str, known: Iterable[str]) -> str:
    """Say what to write in place of `word`: a known name that is close to it, or else a few of them."""
    names = list(known)
    if meant := nearest(word, names):
        return f'Did you mean "{meant}"?'
    if not names:
        return "This game has none."
    return "Use one of: " + ", ".join(names[:8]) + (", …" if len(names) > 8 else ".")


# The names of format 1.
Trouble = PfahlerError
Unreadable = InvalidInputError
