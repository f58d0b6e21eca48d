"""Finding the table in a CSV file, a workbook or pasted rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from hub.roster.workbook import read_workbook
from props.errors import InvalidInputError, quoted

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 50
MOST_ROWS = 2000
MOST_COLUMNS = 500

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))
# Spreadsheets keep a number as text with a formula or with an apostrophe.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9=+@-].*)""", re.DOTALL)

Line = tuple[int, list[str]]
Worth = Callable[[list[str]], int]
"""How much a row looks like the headings. Zero for one that does not."""


@dataclass
class Table:
    """The rows of a sheet, each with its line's number. `above` has those above the headings."""

    header_line: int
    """Zero if the table has no headings."""
    headings: list[str]
    rows: list[Line]
    above: list[Line]
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    """The names of a workbook's sheets that are not empty."""


def table_in_text(text: str, worth: Worth, header: int | None, separators: str = SEPARATORS) -> Table:
    """Return the table under the line `header`, or else under the early line with the most `worth`."""
    most = LINES_ABOVE_HEADER * 4
    top = "\n".join(line[:10_000] for line in text.split("\n", most)[:most])
    tops = {tried: list(islice(_loosely(top, tried), LINES_ABOVE_HEADER)) for tried in separators}
    separator = max(tops, key=lambda tried: _promise(tops[tried], worth))
    line = _header_line(tops[separator], worth) if header is None else header
    above = [row for row in tops[separator] if row[0] < line]
    return _table(above, _strictly(text, separator, max(line, 1)), line)


def table_in_workbook(data: bytes, worth: Worth, header: int | None, sheet: str | None) -> Table:
    """Return the table on the named sheet, or else on the first of those with the best headings."""
    sheets = {
        name: lines
        for name, rows in read_workbook(data).items()
        if (lines := list(_lines(enumerate(rows, 1))))
    }
    if not sheets:
        return _table([], [], 0)
    named = [name for name in sheets if sheet and name.casefold() == sheet.casefold()]
    if sheet and not named:
        raise InvalidInputError(f"it has no sheet {quoted(sheet)}. Use one of: {', '.join(sheets)}.")
    chosen = max(named or sheets, key=lambda name: _promise(sheets[name][:LINES_ABOVE_HEADER], worth)[0])
    lines = sheets[chosen]
    line = _header_line(lines[:LINES_ABOVE_HEADER], worth) if header is None else header
    table = _table([row for row in lines if row[0] < line], (row for row in lines if row[0] >= line), line)
    table.sheet, table.sheets = chosen, list(sheets)
    return table


def _promise(lines: list[Line], worth: Worth) -> tuple[int, int]:
    """Return the worth of the best headings, and then how many lines are parted into cells."""
    return max((worth(cells) for _, cells in lines), default=0), sum(len(cells) > 1 for _, cells in lines)


def _header_line(lines: list[Line], worth: Worth) -> int:
    """Return the line of headings. With no known heading, it is the first line that is no title."""
    if best := max(lines, key=lambda line: worth(line[1]), default=None):
        if worth(best[1]):
            return best[0]
        widest = max(len(cells) for _, cells in lines)
        return next(number for number, cells in lines if 2 * len(cells) > widest)
    return 0


def _table(above: list[Line], rest: Iterable[Line], header_line: int) -> Table:
    rows = list(islice(rest, MOST_ROWS + 2))
    if not rows and not above:
        raise InvalidInputError("it is empty. Put a row of headings above the players, such as: name,tag")
    if header_line and (not rows or rows[0][0] != header_line):
        raise InvalidInputError(f"no row begins on line {header_line}. Name the line that has the headings.")
    headings = rows.pop(0)[1] if header_line else [""] * max(len(cells) for _, cells in rows)
    if len(headings) > MOST_COLUMNS:
        raise InvalidInputError(f"it has over {MOST_COLUMNS} columns, which is the limit. Delete some.")
    if len(rows) > MOST_ROWS:
        raise InvalidInputError(f"it has over {MOST_ROWS:,} rows, which is the limit. Take some out.")
    return Table(header_line, headings, rows, above)


def _loosely(text: str, separator: str) -> Iterator[Line]:
    try:
        yield from _lines(_records(text, separator, strict=False))
    except csv.Error:
        return


def _strictly(text: str, separator: str, first_line: int) -> Iterator[Line]:
    """Yield the rows, and refuse a quotation mark that is never closed, which would swallow them."""
    padded = re.compile(rf'(?<=") ++(?={re.escape(separator)}|$)', re.MULTILINE)
    lines = text.split("\n", first_line - 1)
    body = "\n" * (len(lines) - 1) + lines[-1]
    last = first_line
    try:
        for row in _lines(_records(padded.sub("", body), separator, strict=True)):
            last = row[0]
            yield row
    except csv.Error:
        raise InvalidInputError(
            f"after line {last}: a quotation mark is unclosed, text follows one, or a cell is huge. "
            "Mend the marks, or save the file from a spreadsheet."
        ) from None


def _records(text: str, separator: str, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    for row in reader:
        yield number, row
        number = reader.line_num + 1


def _lines(records: Iterable[Line]) -> Iterator[Line]:
    for number, row in records:
        cells = [_tidy(cell) for cell in row] if any(row) else []
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _tidy(cell: str) -> str:
    cell = cell.translate(_INVISIBLE).strip()
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    return unicodedata.normalize("NFC", cell)
