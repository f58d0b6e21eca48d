"""A cell of tags, as each kind of reader writes their numbers."""

import re
from functools import reduce
from operator import xor

from props import uid
from props.errors import InvalidInputError, quoted

UID_FORMATS = {
    "auto": "Hex; a column of bare digits is refused, since it could be any of these",
    "hex": "Hex, even where it is all digits",
    "decimal": "Decimal: the UID's bytes as one number, first byte first",
    "usb": "Ten decimal digits, as a USB keyboard reader types them",
    "simplemfrc522": "The decimal id that SimpleMFRC522 prints",
}
CASCADE_TAG = 0x88

_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+E\+?|E\+)[0-9]+", re.IGNORECASE)
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,.'\s][0-9]{3})+")


def shows_hex(cell: str) -> bool:
    """Return whether a cell can only be hex, and so vouches for the bare digits in its column."""
    return bool(re.search("[A-Fa-f:]", cell)) and not _ROUNDED.fullmatch(cell)


def is_printed_number(cell: str) -> bool:
    """Whether a cell is too short to be a UID in hex, as the numbers that are printed on badges are."""
    return len(re.sub(r"\W", "", cell)) < 7


def read_tags(cell: str, uid_format: str) -> list[str]:
    if any(map(_ROUNDED.fullmatch, cell.split("\n"))):
        raise InvalidInputError(
            f"the spreadsheet has rounded a tag's number to {quoted(cell)}. "
            "Format the column as text, and enter the tags again."
        )
    tags = [
        tag for part in re.split(r"[;|/\n]", cell) if part.strip() for tag in _tags(part.strip(), uid_format)
    ]
    for tag in filter(uid.is_random, tags):
        raise InvalidInputError(
            f"{tag} is a phone's UID, which changes with each tap. Use a card or a sticker."
        )
    return tags


def _tags(text: str, uid_format: str) -> list[str]:
    try:
        return [_tag(text, uid_format)]
    except InvalidInputError:
        # Commas and spaces stand between bytes too, so they part tags only when the whole is no tag.
        words = text.split(",") if "," in text else text.split()
        if len(words) < 2 or min(len(word.strip()) for word in words) < 6:
            raise
        return [_tag(word.strip(), uid_format) for word in words]


def _tag(text: str, uid_format: str) -> str:
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else re.sub(r"[.,]0{1,2}$", "", text)
    is_number = bool(re.fullmatch("[0-9]{1,25}", digits))
    if from_number := {"decimal": _from_decimal, "usb": _from_usb, "simplemfrc522": _from_simple}.get(
        uid_format
    ):
        if is_number:
            return from_number(int(digits))
        if not re.search("[:-]", text):
            raise InvalidInputError(
                f'{quoted(text)} is not a decimal number, as the UID format "{uid_format}" needs. '
                "Name another format, or write hex with colons."
            )
    elif is_number and uid_format == "auto":
        raise InvalidInputError(
            f"{quoted(text)} is bare digits, which each reader means differently. "
            "Name the UID format (--uid-format): hex, decimal, usb or simplemfrc522."
        )
    elif is_number and len(text) not in (8, 14, 20):
        raise InvalidInputError(
            f"{quoted(text)} is not 8, 14 or 20 hex digits. If the spreadsheet dropped leading zeros, format "
            "the column as text. If it is decimal, name the UID format (--uid-format): "
            "decimal, usb or simplemfrc522."
        )
    return uid.parse(text)


def _from_decimal(number: int) -> str:
    for length in uid.LENGTHS:
        if number < 256**length:
            return uid.from_bytes(number.to_bytes(length))
    raise InvalidInputError(f"{number} is too large for a UID's ten bytes. Check the digits.")


def _from_usb(number: int) -> str:
    if number >= 1 << 32:
        raise InvalidInputError(
            f'{number} is too large for a USB reader\'s four bytes. Is the format "simplemfrc522"?'
        )
    return uid.from_bytes(number.to_bytes(4, "little"))


def _from_simple(number: int) -> str:
    """SimpleMFRC522 gives four bytes and then their check byte, as one number."""
    if number >= 1 << 40 or reduce(xor, number.to_bytes(5)):
        raise InvalidInputError(
            f'{number} is not from SimpleMFRC522: its check byte is wrong. Check the digits, or try "usb".'
        )
    if number >> 32 == CASCADE_TAG:
        raise InvalidInputError(
            f"{number} is only the start of a longer UID, which SimpleMFRC522 cuts off. "
            "Empty the cell, and enrol the tag by tapping it."
        )
    return uid.from_bytes(number.to_bytes(5)[:4])
