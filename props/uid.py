"""A tag's UID: 4, 7 or 10 bytes, written as upper-case hex with no separators."""

import re

from props.errors import InvalidInputError, quoted

LENGTHS = (4, 7, 10)
LONGEST_SPELLING = 100

_CANONICAL = re.compile(r"[0-9A-F]{8}(?:[0-9A-F]{6}){0,2}")
_SEPARATORS = re.compile(r"[\s:,-]+|(?=0X)")
_GROUP = re.compile(r"(?:0X)?((?:[0-9A-F]{2})+)|0X([0-9A-F])")
_HOW = 'Write its 4, 7 or 10 bytes in hex, such as "04:A2:3B:1A".'


def from_bytes(uid: bytes) -> str:
    return uid.hex().upper()


def parse(text: str) -> str:
    """A UID's own form, from any of the ways in which readers and people spell it."""
    if _CANONICAL.fullmatch(text):
        return text
    spelled = text.strip().upper()
    if len(spelled) > LONGEST_SPELLING or not all(c.isascii() or c.isspace() for c in text):
        raise InvalidInputError(f"{quoted(text)} is not a UID. {_HOW}")
    if spelled.isdigit() and not _CANONICAL.fullmatch(spelled):
        raise InvalidInputError(
            f"{quoted(text)} could be a decimal number, and readers differ in how they make one from a UID. "
            f"{_HOW} Or leave it out, and enrol the tag by tapping it."
        )
    groups = [_GROUP.fullmatch(group) for group in _SEPARATORS.split(spelled) if group]
    if not all(groups):
        raise InvalidInputError(f"{quoted(text)} is not a UID: a byte is two digits from 0-9 and A-F. {_HOW}")
    uid = "".join(group[1] or "0" + group[2] for group in groups if group)
    if len(uid) // 2 not in LENGTHS:
        raise InvalidInputError(
            f"{quoted(text)} is not a UID: its length in bytes is {len(uid) // 2}. {_HOW}"
        )
    return uid


def is_random(uid: str) -> bool:
    """Phones and some bank cards make up a new UID for each tap, so it can stand for nothing."""
    return len(uid) == 8 and uid.startswith("08")
