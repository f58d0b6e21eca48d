"""Text files as editors and spreadsheets really save them."""

import codecs
from pathlib import Path

from props.errors import InvalidInputError

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook, a document or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook or a Word document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "a compressed archive",
    b"SQLite format": "a database",
}
_SAVE_AS = 'Save it again as plain text in UTF-8 (in a spreadsheet, "CSV UTF-8").'


def read_text(path: Path, limit: int) -> str:
    """The text of a file of at most `limit` bytes."""
    return decode_text(read_bytes(path, limit), str(path))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InvalidInputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except IsADirectoryError:
        raise InvalidInputError(f"{path}: this is a folder. Name the file inside it.") from None
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror}. Check the path and its rights.") from None
    refuse_over(limit, len(data), str(path))
    return data


def refuse_over(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise InvalidInputError(
            f"{name}: the file is over the limit of {limit / 1e6:.3g} MB. "
            "Check that it is the right file, or shorten it."
        )


def decode_text(data: bytes, name: str) -> str:
    """Text with no byte order mark, and with a line feed at the end of each line."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InvalidInputError(f"{name}: this is {what}, and not plain text. {_SAVE_AS}")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = _as_western(data) if encoding == "utf-8" else ""
        if not text:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            raise InvalidInputError(
                f"{name}: line {line}: this is not {encoding.upper()} text, "
                f"and a guess at its encoding could garble the names. {_SAVE_AS}"
            ) from None
    if "\0" in text:
        raise InvalidInputError(f"{name}: this is not a text file. {_SAVE_AS}")
    # A file that went through two programs can have two marks, and DOS ended a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def is_guessed(data: bytes) -> bool:
    """Whether `decode_text` has to guess what these bytes mean."""
    try:
        data.decode(_encoding(data))
    except UnicodeDecodeError:
        return True
    return False


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark gives itself away: every ASCII character brings a zero byte.
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > len(data[:400]) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _as_western(data: bytes) -> str:
    """The text in Windows-1252, which Excel's plain "CSV" is in the West; empty if that reads badly.

    Greek, Cyrillic and Asian code pages come out as runs of accented letters, and the Mac's, DOS's and
    Central Europe's as symbols or capitals in the middle of a word. So does a file that is partly UTF-8.
    """
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        return ""
    padded = f"  {text} "
    for at, character in enumerate(padded):
        if character.isascii():
            continue
        before, after = padded[at - 1], padded[at + 1]
        pair = character + after
        if not before.isascii() and not after.isascii():
            return ""
        if len(pair.encode("cp1252").decode("utf-8", "replace")) == 1:
            return ""
        if character in "ŠŽšžŸƒ" or (character.isupper() and before.islower()):
            return ""
        in_word = before.isalpha() or after.isalpha()
        if not character.isalpha() and in_word and character not in "‘’“”«»–—…¡¿\xa0":
            return ""
    return text
