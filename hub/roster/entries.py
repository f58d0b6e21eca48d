"""Turning a table's rows into entries, once it is known what each column is for."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

from hub.roster.cells import one_line, whole_number
from hub.roster.headings import KEPT, NO_VALUE, Headings
from hub.roster.kinds import Entry, Reading, SheetKind
from hub.roster.table import Line, Table
from hub.roster.tags import read_tags, shows_hex
from props.errors import InvalidInputError, quoted
from props.gamefile.limits import MOST_PROBLEMS

_FOOTER = re.compile(r"# .*|(?:grand )?totals?(?::.*| \d.*)?|\(?\d+ rows?\b.*", re.IGNORECASE | re.DOTALL)


def sift(table: Table, headings: Headings, skip: Collection[int], notes: list[str]) -> list[Line]:
    """Return the rows that list somebody. Each other row that has any words gets a note."""
    for line, cells in table.above:
        if not re.fullmatch("sep=.?", text := _first_words(cells)):
            notes.append(f"Line {line} is above the headings, and was skipped: {quoted(text)}.")
    rows: list[Line] = []
    for line, cells in table.rows:
        text = _first_words(cells)
        if line in skip:
            notes.append(f"Line {line} was left out, as you asked: {quoted(text)}.")
        elif cells == table.headings or (_may_repeat(table, cells, rows) and headings.are_all_known(cells)):
            notes.append(f"Line {line} repeats the headings, and was skipped: {quoted(text)}.")
        elif _FOOTER.fullmatch(text):
            notes.append(f"Line {line} is no {headings.kind.noun}, and was skipped: {quoted(text)}.")
        elif any(c.isalnum() or not c.isascii() for c in "".join(cells)):
            rows.append((line, cells))
    return rows


def read_entries(
    rows: list[Line], uses: Mapping[int, str], kind: SheetKind, uid_format: str, reading: Reading
) -> None:
    """Add an entry to `reading` for each row, or else a problem."""
    tag_cells = (cell for _, cells in rows for at, cell in enumerate(cells) if uses.get(at) == "tags")
    if uid_format == "auto" and any(map(shows_hex, tag_cells)):
        uid_format = "hex"
    readers = {column.key: column.read for column in kind.columns}
    readers["tags"] = partial(read_tags, uid_format=uid_format)
    width = len(reading.headings)
    for line, cells in rows:
        if len(reading.problems) > MOST_PROBLEMS:
            return
        if len(cells) > width:
            reading.problems.append(
                f"line {line}: {quoted(cells[-1])} has no heading above it. "
                'Give its column one, or put a value that holds a comma in "quotes".'
            )
        else:
            _read_row(line, cells + [""] * (width - len(cells)), uses, readers, reading)


def _first_words(cells: list[str]) -> str:
    return next(filter(None, cells))


def _may_repeat(table: Table, cells: list[str], rows_so_far: list[Line]) -> bool:
    """Further down, a lone "Player" is more likely somebody's name than a heading."""
    return bool(table.header_line) and (not rows_so_far or len(cells) > 1)


def _read_row(
    line: int,
    cells: list[str],
    uses: Mapping[int, str],
    readers: Mapping[str, Callable[[str], object]],
    reading: Reading,
) -> None:
    row: dict[str, list[str]] = {}
    for at, use in sorted(uses.items()):
        if cells[at].lower() not in NO_VALUE or (use in ("name", "first", "last") and cells[at].isalpha()):
            row.setdefault(use, []).append(cells[at])
    name, first, last, given_id, email = (
        one_line(" ".join(row.get(key, ()))) for key in ("name", "first", "last", "id", "email")
    )
    name = _whole_name(name, first, last)
    if not name and not given_id:
        reading.problems.append(f"line {line}: this row has no name. Give it one, or leave the row out.")
        return
    entry = Entry(line, given_id.lower(), {"name": name} if name else {}, email=email * ("@" in email))
    entry.others = {reading.headings[at]: cells[at] for at in sorted(uses) if uses[at] == KEPT and cells[at]}
    for key in filter(row.__contains__, readers):
        try:
            entry.facts[key] = readers[key](("\n" if key == "tags" else " ").join(row[key]))
        except InvalidInputError as error:
            reading.problems.append(f"line {line}: {key}: {error}")
    numbers = [key for key in readers if readers[key] is whole_number and key in uses.values()]
    if (blanks := [key for key in numbers if key not in row]) and len(numbers) > 1:
        reading.notes.append(
            f"Line {line} has no {' or '.join(blanks)}: the game's own value or the default stands."
        )
    reading.entries.append(entry)


def _whole_name(name: str, first: str, last: str) -> str:
    if name and first:
        return name
    name = name or first
    has_surname = f" {last.casefold()} " in f" {name.casefold().replace(',', ' ')} " and " " in name
    return name if has_surname else f"{name} {last}".strip()
