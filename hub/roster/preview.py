"""Reading a spreadsheet against a game, without changing anything."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hub.roster.casting import equip, model_of, sheets_of
from hub.roster.entries import read_entries, sift
from hub.roster.headings import KEPT, UNUSED, Headings, bare
from hub.roster.kinds import Entry, Reading, SheetKind
from hub.roster.matching import patch_for, removal
from hub.roster.report import ColumnUse, Preview, changes_in
from hub.roster.table import SEPARATORS, Line, Table, table_in_text, table_in_workbook
from hub.roster.tags import UID_FORMATS
from hub.roster.workbook import is_workbook
from props.errors import InvalidInputError, nearest, quoted, suggestion
from props.gamefile import GameFile, validate
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document
from props.gamefile.limits import MOST_PROBLEMS
from props.text import WESTERN, decode, refuse_over

LARGEST_ROSTER = 1_000_000
EXAMPLES = 3


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the organiser has said about a sheet. Whatever is left out is worked out."""

    section: str | None = None
    guess_section: bool = False
    """With no `section`, whether a sheet with another kind's headings is read as that kind, or refused."""
    uid_format: str = "auto"
    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None
    """The line that has the headings, or 0 if there are none."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A use for a column, which is named by its heading or as "#3"."""
    skip: Collection[int] = ()
    replace: bool = False
    """Whether to remove those whom the sheet does not list."""
    add_only: bool = False
    """Whether to leave those whom the game already has as they are."""


def preview(data: bytes | str, name: str, game: GameFile, choices: Choices | None = None) -> Preview:
    """Read a file's bytes, or pasted rows, and work out what they would change.

    `name` begins each problem. A sheet that cannot be read gives a preview with problems, and raises nothing.
    """
    choices, sheets = choices or Choices(), sheets_of(game)
    report = Preview(choices.section or sheets[0].section, [kind.section for kind in sheets])
    reading = Reading(notes=report.notes)
    try:
        refuse_over(LARGEST_ROSTER, len(data), name)
        kind = _kind(report.section, sheets)
        source = data if isinstance(data, bytes) and is_workbook(data) else _text(data, name, choices, report)
        try:
            headings = Headings(kind, "tags" in model_of(game, kind.section).model_fields)
            table = _table(source, isinstance(data, str), headings, choices, report)
            if section := _other_kind(table, sheets, choices):
                return preview(data, name, game, replace(choices, section=section))
            _read(table, headings, choices, reading, report)
        except InvalidInputError as error:
            raise InvalidInputError(*(f"{name}: {problem}" for problem in error.problems)) from None
        _enlist(game, kind, reading, name, choices, report)
    except InvalidInputError as error:
        report.problems += error.problems
    if len(report.problems) > MOST_PROBLEMS:
        report.problems[MOST_PROBLEMS:] = [f"{name}: there are more faults than these. Mend these first."]
    return report


def read_roster(data: bytes, name: str, game: GameFile, uid_format: str = "auto") -> Preview:
    """Return the preview of a sheet of players. Raises InvalidInputError if it has problems."""
    report = preview(data, name, game, Choices(uid_format=uid_format))
    report.confirmed()
    return report


def roster_of(names: list[str], source: str, game: GameFile) -> Preview:
    """Like `read_roster`, for a sheet that has these names and nothing more."""
    report = Preview("players", ["players"])
    entries = [Entry(number, "", {"name": name}) for number, name in enumerate(names, 1)]
    _enlist(game, sheets_of(game)[0], Reading(entries, notes=report.notes), source, Choices(), report)
    report.confirmed()
    return report


def without_player(game: GameFile, player_id: str) -> Document:
    """Return the patch that removes a player, and whatever cannot stay without them."""
    before = game.document()
    return diff(before, merge(before, removal(game, sheets_of(game)[0], [player_id])))


def _enlist(
    game: GameFile, kind: SheetKind, reading: Reading, name: str, choices: Choices, report: Preview
) -> None:
    """Put the patch for these entries, or else their problems, into `report`."""
    before = game.document()
    patch = patch_for(game, kind, reading, choices.replace, choices.add_only)
    after = merge(before, {key: value for key, value in patch.items() if value != {}})
    report.problems += [f"{name}: {problem}" for problem in reading.problems]
    changed = validate(after, name)
    if equipment := equip(changed):
        changed = validate(after := merge(after, equipment), name)
    if not report.problems:
        report.patch = diff(before, after)
        report.changes = changes_in(game, changed, report.patch)


def _kind(section: str, sheets: Sequence[SheetKind]) -> SheetKind:
    for kind in sheets:
        if kind.section == section:
            return kind
    has = " and ".join(kind.section for kind in sheets)
    raise InvalidInputError(f"This game has no sheet of {quoted(section)}. It imports {has}.")


def _text(data: bytes | str, name: str, choices: Choices, report: Preview) -> str:
    if isinstance(data, str):
        return data.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    text, report.encoding = decode(data, name, choices.encoding)
    if report.encoding == WESTERN and not choices.encoding:
        accented = [
            cell for line in text.split("\n", 200)[:200] for cell in line.split(",") if not cell.isascii()
        ]
        example = f", which gives {quoted(accented[0].strip())}" if accented else ""
        report.notes.append(
            f"The file was read as Western European{example}. "
            'If that is wrong, choose its encoding (--encoding), or save it as "CSV UTF-8".'
        )
    return text


def _table(
    source: bytes | str, is_pasted: bool, headings: Headings, choices: Choices, report: Preview
) -> Table:
    if choices.uid_format not in UID_FORMATS:
        hint = suggestion(choices.uid_format, UID_FORMATS)
        raise InvalidInputError(f"there is no UID format {quoted(choices.uid_format)}. {hint}")
    if isinstance(source, bytes):
        table = table_in_workbook(source, headings.worth, choices.header, choices.sheet)
        if others := [quoted(sheet) for sheet in table.sheets if sheet != table.sheet]:
            report.notes.append(f"The sheet {quoted(table.sheet)} was read, and not {' or '.join(others)}.")
    else:
        table = table_in_text(source, headings.worth, choices.header, SEPARATORS)
        if is_pasted and choices.header is None and not headings.worth(table.headings):
            # A spreadsheet copies cells with tabs between them, so a comma is part of a name.
            table = table_in_text(source, headings.worth, 0, "\t")
    report.header_line, report.sheet, report.sheets = table.header_line, table.sheet, table.sheets
    return table


def _read(table: Table, headings: Headings, choices: Choices, reading: Reading, report: Preview) -> None:
    kind, reading.headings = headings.kind, table.headings
    rows = sift(table, headings, choices.skip, report.notes)
    columns = [[_cell(row, at) for row in rows] for at in range(len(table.headings))]
    chosen = {_position(column, table): _use(use, headings) for column, use in choices.columns.items()}
    uses = headings.guess(table.headings, columns, chosen, choices.uid_format == "auto")
    if not table.header_line and not {"name", "first"} & set(uses.values()):
        wordy = (at for at, cells in enumerate(columns) if all(cell[:1].isalpha() for cell in cells))
        uses |= dict.fromkeys([at for at in wordy if at not in chosen][:1], "name")
    report.uses = headings.labels
    report.columns = [
        ColumnUse(heading, uses.get(at, UNUSED), [cell[:60] for cell in filter(None, columns[at])][:EXAMPLES])
        for at, heading in enumerate(table.headings)
    ]
    naming = [at for at, use in sorted(uses.items()) if use in ("name", "first", "last")]
    listed = {line for line, _ in rows} | set(choices.skip)
    report.rows = [(row[0], _called(row, naming)) for row in table.rows if row[0] in listed]
    if not rows and headings.worth(table.headings):
        raise InvalidInputError(f"there is nobody under the headings. Add a row for each {kind.noun}.")
    if not {"name", "first", "id"} & set(uses.values()):
        raise InvalidInputError(
            f'no column is headed "name"{" with names under it" * bool(headings.worth(table.headings))}: '
            f"it begins {quoted(', '.join(table.headings))}. "
            "Say which column has the names (--column HEADING=name), or put headings above them."
        )
    _check_headings(table.headings, uses, chosen, columns, headings, reading)
    read_entries(rows, uses, kind, choices.uid_format, reading)


def _cell(row: Line, at: int) -> str:
    return row[1][at] if at < len(row[1]) else ""


def _called(row: Line, naming: list[int]) -> str:
    return (" ".join(_cell(row, at) for at in naming).strip() or " ".join(row[1]).strip())[:60]


def _position(column: str, table: Table) -> int:
    names = [heading.casefold() for heading in table.headings]
    numbers = [f"#{number}" for number in range(1, len(names) + 1)]
    for known in (numbers, names):
        if column.strip().casefold() in known:
            return known.index(column.strip().casefold())
    raise InvalidInputError(f"it has no column {quoted(column)}. {suggestion(column, filter(None, names))}")


def _use(use: str, headings: Headings) -> str:
    for key in headings.labels:
        if use == key or bare(use) in (bare(headings.labels[key]), *headings.spellings(key)):
            return key
    raise InvalidInputError(f"a column cannot be used as {quoted(use)}. {suggestion(use, headings.labels)}")


def _check_headings(
    written: list[str],
    uses: Mapping[int, str],
    chosen: Mapping[int, str],
    columns: list[list[str]],
    headings: Headings,
    reading: Reading,
) -> None:
    """Refuse a heading that stands twice, and point out one that seems misspelt."""
    counts = Counter(
        bare(heading) for at, heading in enumerate(written) if any(columns[at]) and at not in chosen
    )
    kept = Counter(written[at] for at, use in uses.items() if use == KEPT)
    unfilled = [key for key in headings.labels if key not in (*uses.values(), KEPT, UNUSED, "first", "last")]
    for at, heading in enumerate(written):
        use = uses.get(at, UNUSED)
        is_guessed_twice = (
            use not in (UNUSED, KEPT, "tags") and at not in chosen and counts[bare(heading)] > 1
        )
        if (heading and is_guessed_twice) or (use == KEPT and kept.pop(heading, 0) > 1):
            reading.problems.append(
                f"two columns are headed {quoted(heading)}. Rename one, or do not use it."
            )
        elif use in (UNUSED, KEPT) and at not in chosen and any(columns[at]):
            meant = nearest(bare(heading), unfilled)
            if meant and bare(heading) not in headings.spellings(meant):
                fate = "is not used" if use == UNUSED else "is kept as a field"
                reading.notes.append(f'The column {quoted(heading)} {fate}. Did you mean "{meant}"?')


def _other_kind(table: Table, sheets: Sequence[SheetKind], choices: Choices) -> str | None:
    """Return the section that the headings give away. Raises InvalidInputError if it may not be guessed."""
    for kind in sheets[1:] if choices.section is None else ():
        for heading in table.headings:
            if bare(heading) in map(bare, kind.telltales):
                if choices.guess_section:
                    return kind.section
                raise InvalidInputError(
                    f"with a column headed {quoted(heading)}, this looks like a sheet of {kind.section}. "
                    f"Import it as one (--{kind.section})."
                )
    return None
