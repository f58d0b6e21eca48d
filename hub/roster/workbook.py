"""Reading the rows of an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from io import BytesIO

from props.errors import InvalidInputError

LARGEST_UNPACKED = 40_000_000
MOST_CELLS = 2_000_000
MOST_SHEETS = 50

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^<>/]*>')
_TOO_LARGE = "this workbook is far larger than a roster. Copy the table into a new one, or paste its rows."


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """Return the rows of each visible sheet by its name, with every cell as text."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise InvalidInputError('a 32-bit Pi cannot read workbooks. Save it as "CSV UTF-8".') from None
    try:
        if data.startswith(_ZIP):
            _refuse_large(data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets, room = {}, MOST_CELLS
        for name in names[:MOST_SHEETS]:
            sheet = book.get_sheet_by_name(name)
            if sheet.end and (room := room - (sheet.end[0] + 1) * (sheet.end[1] + 1)) < 0:
                raise InvalidInputError(_TOO_LARGE)
            sheets[name] = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError):
        raise InvalidInputError(
            "this is not a workbook that can be read: it is damaged, has a password, or is of another kind. "
            'Save it again as xlsx, ods or "CSV UTF-8".'
        ) from None
    return sheets


def _refuse_large(data: bytes) -> None:
    """Refuse a sheet with a far-off cell: the reader would hold every cell up to it."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".bin"))]
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise InvalidInputError(_TOO_LARGE)
        for part in parts:
            width = height = 0
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
                if width * height > MOST_CELLS:
                    raise InvalidInputError(f"cell {(cell[1] + cell[2]).decode()} is filled: {_TOO_LARGE}")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    """Return a cell as text. A workbook keeps numbers as floats, and 12 must not become "12.0"."""
    if isinstance(value, float):
        return f"{value:.15g}".upper()
    return str(value).replace("\r\n", "\n")
