"""Text files as editors and spreadsheets really save them."""

from pathlib import Path

from props.errors import InvalidInputError, quoted

WESTERN = "cp1252"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    WESTERN: "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean",
    "utf-16": "Unicode (UTF-16)",
}
"""Those that a page offers. A command takes any that Python knows."""

_USUAL = ["utf_8", "utf_16", "utf_32", WESTERN]
_SAVE_AS = 'Save it again as plain text in UTF-8 (in a spreadsheet, "CSV UTF-8").'


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file of at most `limit` bytes."""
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
    """Return the text of a file in Unicode or in Windows' Western code page. See `decode`."""
    return decode(data, name)[0]


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, with no byte order mark and with line feeds, and the encoding that it was read in.

    With no `encoding`, it is Unicode or Windows' Western code page. Raises InvalidInputError otherwise.
    """
    text, encoding = (_decode_as(data, name, encoding), encoding) if encoding else _decode_usual(data, name)
    if "\0" in text:
        raise InvalidInputError(f"{name}: this is not a text file. {_SAVE_AS}")
    # A file that went through two programs can have two marks, and DOS ended a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n"), encoding


def _decode_usual(data: bytes, name: str) -> tuple[str, str]:
    # Imported here, so that a program which reads no file does without its tables.
    from charset_normalizer import from_bytes

    # The library decodes the whole file, and ranks the readings by how tidy a sample looks. With its usual
    # sample, a tick or a minus makes it prefer a garbled reading to valid UTF-8. With one byte it cannot.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_USUAL, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InvalidInputError(f"{name}: this is not UTF-8, UTF-16 or Western European text. {_SAVE_AS}")
    return str(match), match.encoding


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise InvalidInputError(
            f"{name}: this is not {quoted(encoding)} text. Choose another encoding."
        ) from None
    except (LookupError, ValueError):
        raise InvalidInputError(
            f"There is no encoding {quoted(encoding)}. Use one such as: {', '.join(list(ENCODINGS)[:5])}."
        ) from None
