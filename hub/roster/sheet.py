"""Finding the table in a CSV file, however the spreadsheet or the person saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from props.errors import InvalidInputError, quoted

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 50
MOST_ROWS = 2000
MOST_COLUMNS = 500

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))
# Spreadsheets keep a number as text with a formula or with an apostrophe.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9=+@-].*)""", re.DOTALL)

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    rows: list[Line]


def read_sheet(text: str, name: str, worth: Callable[[list[str]], int]) -> Sheet:
    """The rows under the header, which is the early row whose cells have the most `worth`."""
    top = "\n".join(
        line[:10_000] for line in text.split("\n", LINES_ABOVE_HEADER * 4)[: LINES_ABOVE_HEADER * 4]
    )
    best, separator, header_line, headings = 0, ",", 0, []
    for tried in SEPARATORS:
        for number, cells in islice(_loosely(top, tried), LINES_ABOVE_HEADER):
            if (found := worth(cells)) > best:
                best, separator, header_line, headings = found, tried, number, cells
    if not best:
        first = next((line for line in top.split("\n") if line.strip(f" {SEPARATORS}")), None)
        fault = f'no column is headed "name": it begins {quoted(first)}' if first else "it is empty"
        raise InvalidInputError(
            f"{name}: {fault}. Put a row of headings above the players, such as: name,tag"
        )
    if len(headings) > MOST_COLUMNS:
        raise InvalidInputError(
            f"{name}: it has over {MOST_COLUMNS} columns, which is the limit. Delete some."
        )
    below = (row for row in _strictly(text, separator, name, header_line) if row[0] > header_line)
    rows = list(islice(below, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InvalidInputError(f"{name}: it has over {MOST_ROWS:,} rows, which is the limit. Take some out.")
    return Sheet(headings, rows)


def _loosely(text: str, separator: str) -> Iterator[Line]:
    try:
        yield from _rows(text, separator, strict=False)
    except csv.Error:
        return


def _strictly(text: str, separator: str, name: str, header_line: int) -> Iterator[Line]:
    """A quotation mark that is never closed would swallow the rows after it, so it is an error."""
    padded = re.compile(rf'(?<=") ++(?={re.escape(separator)}|$)', re.MULTILINE)
    body = "\n" * (header_line - 1) + text.split("\n", header_line - 1)[-1]
    last = header_line
    try:
        for row in _rows(padded.sub("", body), separator, strict=True):
            last = row[0]
            yield row
    except csv.Error:
        raise InvalidInputError(
            f"{name}: after line {last}: a quotation mark is unclosed, text follows one, or a cell is huge. "
            "Mend the marks, or save the file from a spreadsheet."
        ) from None


def _rows(text: str, separator: str, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    for row in reader:
        cells = [_tidy(cell) for cell in row] if any(row) else []
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
        number = reader.line_num + 1


def _tidy(cell: str) -> str:
    cell = cell.translate(_INVISIBLE).strip()
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    return unicodedata.normalize("NFC", cell[:1000])
