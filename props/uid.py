"""A tag's UID: 4, 7 or 10 bytes, written as upper-case hex with no separators."""

import re

from props.errors import InvalidInputError, quoted, suggestion

LENGTHS = (4, 7, 10)
LONGEST_SPELLING = 100
# How readers that pass for keyboards spell a UID.
KEYBOARD_FORMATS = {
    "usb": "Ten digits, last byte first, as most do",
    "decimal": "A decimal number, first byte first",
    "hex": "Hex",
}

_CANONICAL = re.compile(r"[0-9A-F]{8}(?:[0-9A-F]{6}){0,2}")
_SEPARATORS = re.compile(r"[\s:,-]+|(?=0X)")
_GROUP = re.compile(r"(?:0X)?((?:[0-9A-F]{2})+)|0X([0-9A-F])")
_HOW = 'Write its 4, 7 or 10 bytes in hex, such as "04:A2:3B:1A".'


def from_bytes(uid: bytes) -> str:
    return uid.hex().upper()


def parse(text: str) -> str:
    """Return a UID's own form, from any of the ways in which readers and people spell it."""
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


def from_keyboard(typed: str, spelling: str) -> str:
    """Return the UID that a reader has typed in one of KEYBOARD_FORMATS. Raises InvalidInputError."""
    if spelling not in KEYBOARD_FORMATS:
        raise InvalidInputError(
            f"There is no format {quoted(spelling)}. {suggestion(spelling, KEYBOARD_FORMATS)}"
        )
    digits = typed.strip()
    if spelling == "hex":
        return parse(digits)
    is_number = digits.isascii() and digits.isdigit() and len(digits) <= LONGEST_SPELLING
    size = next((size for size in LENGTHS if is_number and int(digits) < 256**size), None)
    if size is None or (spelling == "usb" and len(digits) < 10):
        raise InvalidInputError(
            f"{quoted(typed)} is not how a reader types a UID in this format. Try another."
        )
    return from_bytes(int(digits).to_bytes(size, "little" if spelling == "usb" else "big"))


def is_random(uid: str) -> bool:
    """Phones and some bank cards make up a new UID for each tap, so it can stand for nothing."""
    return len(uid) == 8 and uid.startswith("08")
