"""Readers for one cell. Each returns its value, or raises InvalidInputError."""

import re
import unicodedata
from collections.abc import Callable

from props.errors import InvalidInputError, quoted, suggestion

_WHOLE = re.compile(r"[+-]?[0-9]{1,6}(?:\.[0-9]{1,2})?(?:e\+?0?[0-9])?")
_AMOUNT = re.compile(
    r"(?P<whole>[0-9]{0,12}|[1-9][0-9]{0,2}(?P<group>[,.' ])[0-9]{3}(?:(?P=group)[0-9]{3}){0,3})"
    r"(?:(?P<point>[.,])(?P<cents>[0-9]{1,2}|-))?"
)
_YES = ("yes", "y", "true", "1", "1.0", "x", "on", "✓", "✔", "ja", "oui", "sí", "si", "wahr", "vrai")
_NO = ("no", "n", "false", "0", "0.0", "off", "nein", "non", "nee", "falsch", "faux")


def one_line(cell: str) -> str:
    """Return the text on one line, with single spaces."""
    return " ".join(cell.split())


def paragraphs(cell: str) -> str:
    """Text with its line breaks kept."""
    return "\n".join(one_line(line) for line in cell.splitlines())


def listed(cell: str) -> list[str]:
    """Several things, with semicolons, bars or line breaks between them. Failing those, commas."""
    separators = r"[;|\n]" if re.search(r"[;|\n]", cell) else ","
    return [one_line(part) for part in re.split(separators, cell) if part.strip()]


def whole_number(cell: str) -> int:
    """Read a whole number, also one that a spreadsheet has written as 3.0."""
    number = _plain(cell).replace(",", ".")
    if not _WHOLE.fullmatch(number) or not float(number).is_integer():
        raise InvalidInputError(
            f"{quoted(cell)} is not a whole number. Write one such as 3, or leave it empty."
        )
    return int(float(number))


def amount(cell: str) -> int | float:
    """Money, with or without a currency's sign or code, and with a decimal point or comma."""
    bare = "".join(c for c in _plain(cell) if unicodedata.category(c) != "Sc")
    text = re.sub(r"^[a-z]{2,3} ?|(?<=[0-9 ])[a-z]{2,3}$", "", bare.strip()).strip()
    found = _AMOUNT.fullmatch(text)
    if not found or not re.search("[0-9]", text) or (found["group"] and found["group"] == found["point"]):
        raise InvalidInputError(f"{quoted(cell)} is not an amount of money. Write one such as 12.50.")
    digits = re.sub(r"\D", "", found["whole"])
    if re.fullmatch(r"[0-9]+\.[0-9]{3}", text):
        raise InvalidInputError(
            f"{quoted(cell)} could mean {digits}, or have three decimals. Write {digits}, or two decimals."
        )
    value = float(f"{digits or 0}.{(found['cents'] or '0').replace('-', '0')}")
    return int(value) if value.is_integer() else value


def yes_no(cell: str) -> bool:
    """Read a yes or a no, in the usual words of several languages."""
    if (word := _plain(cell)) not in (*_YES, *_NO):
        raise InvalidInputError(f"{quoted(cell)} is neither yes nor no. Write one, or leave it empty.")
    return word in _YES


def one_of(noun: str, *words: str) -> Callable[[str], str]:
    """Make a reader for a cell that holds one of these lower-case words. `noun` is such as "role"."""

    def read(cell: str) -> str:
        if (word := _plain(cell).rstrip(".")) not in words:
            raise InvalidInputError(f"{quoted(cell)} is not a {noun}. {suggestion(cell, words)}")
        return word

    return read


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace("’", "'").strip()
