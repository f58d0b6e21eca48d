"""From a sheet's headings and cells to what each row says about a player."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches

from hub.roster.sheet import Sheet
from hub.roster.tags import read_tags, shows_hex
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile.fields import Document
from props.gamefile.limits import MOST_PROBLEMS

# Where two columns could give the same thing, the earlier heading here wins.
HEADINGS = {
    "name": ("name", "playername", "fullname", "yourname", "names", "charactername", "character", "player",
             "players", "passenger", "participant", "attendee", "nickname"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "id": ("id", "playerid"),
    "tags": ("tags", "tag", "uid", "uids", "taguid", "tagid", "rfid", "rfidtag", "badge", "badgeuid",
             "badgeid", "card", "carduid", "cardid"),
    "role": ("role",),
    "cabin": ("cabin", "room"),
    "attack": ("attack", "atk"),
    "evade": ("evade", "evasion"),
    "hp": ("hp", "hitpoints", "health"),
    "resources": ("resources", "resource"),
}  # fmt: skip
STATS = ("attack", "evade", "hp", "resources")
ROLES = ("victim", "stalker", "out")

_KEY_OF = {heading: key for key, headings in HEADINGS.items() for heading in headings}
_NO_VALUE = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan")
_NUMBER = re.compile(r"[+-]?[0-9]{1,6}(?:\.[0-9]{1,2})?(?:e\+?0?[0-9])?")
_FOOTER = re.compile(r"# .*|(?:grand )?totals?(?::.*| \d.*)?|\(?\d+ rows?\b.*", re.IGNORECASE | re.DOTALL)


@dataclass
class Entry:
    """One player's row. `facts` holds keys of the game file."""

    line: int
    id: str
    facts: Document


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def header_worth(cells: list[str]) -> int:
    keys = {_key(cell) for cell in cells[:500]} - {None}
    return len(keys) if keys & {"name", "first", "id"} else 0


def read_entries(sheet: Sheet, known: Collection[str], uid_format: str) -> Reading:
    """Every row, for a game whose players have the `known` keys."""
    reading = Reading()
    columns = _columns(sheet.headings, {"first", "last", "id", *known}, reading)
    tag_cells = (cells[at] for _, cells in sheet.rows for at in columns.get("tags", ()) if at < len(cells))
    if uid_format == "auto" and any(map(shows_hex, tag_cells)):
        uid_format = "hex"
    for line, cells in sheet.rows:
        filled = [cell for cell in cells if cell]
        if len(reading.problems) > MOST_PROBLEMS:
            break
        if cells == sheet.headings or header_worth(filled) == len(filled):
            continue
        if _is_footer(filled):
            reading.notes.append(f"Line {line} is not a player, and was skipped: {quoted(filled[0])}.")
        elif len(cells) > len(sheet.headings):
            reading.problems.append(
                f"line {line}: {quoted(cells[-1])} has no heading above it. "
                'Give its column one, or put a value that holds a comma in "quotes".'
            )
        else:
            padded = cells + [""] * (len(sheet.headings) - len(cells))
            _read_row(
                line, {key: [padded[at] for at in ats] for key, ats in columns.items()}, uid_format, reading
            )
    return reading


def _is_footer(filled: list[str]) -> bool:
    return bool(_FOOTER.fullmatch(filled[0])) or not any(
        c.isalnum() or not c.isascii() for c in "".join(filled)
    )


def _bare(heading: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", heading[:100].lower())


def _key(heading: str) -> str | None:
    bare = _bare(heading)
    return _KEY_OF.get(bare) or ("tags" if _KEY_OF.get(bare.rstrip("0123456789")) == "tags" else None)


def _columns(headings: list[str], wanted: Collection[str], reading: Reading) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for at, heading in enumerate(headings):
        if (key := _key(heading)) and key in wanted:
            columns.setdefault(key, []).append(at)
    for key in sorted(columns.keys() - {"tags"}):
        best, *others = sorted((HEADINGS[key].index(_bare(headings[at])), at) for at in columns[key])
        if others and others[0][0] == best[0]:
            reading.problems.append(
                f"two columns are headed {quoted(headings[best[1]])}. Rename or delete one."
            )
        columns[key] = [best[1]]
    columns = {key: columns[key] for key in HEADINGS if key in columns}
    used = {at for ats in columns.values() for at in ats}
    unused = [key for key in wanted if key not in columns]
    for at, heading in enumerate(headings):
        if heading and at not in used:
            near = get_close_matches(_bare(heading), unused, n=1, cutoff=0.75)
            hint = f' Did you mean "{near[0]}"?' if near else ""
            reading.notes.append(f"The column {quoted(heading)} is not used.{hint}")
    return columns


def _read_row(line: int, cells: dict[str, list[str]], uid_format: str, reading: Reading) -> None:
    row = {key: " ".join(texts[0].split()) for key, texts in cells.items()}
    first, last, name = row.pop("first", ""), row.pop("last", ""), row.pop("name", "")
    name = name if name and (first or not last) else f"{name or first} {last}".strip()
    entry = Entry(line, row.pop("id", "").lower(), {"name": name} if name else {})
    if not name and not entry.id:
        reading.problems.append(f"line {line}: this row has no name. Give it one, or delete the row.")
        return
    for key in row:
        for cell in cells[key]:
            if cell.lower() not in _NO_VALUE:
                try:
                    value = _value(key, cell, uid_format)
                except InvalidInputError as error:
                    reading.problems.append(f"line {line}: {key}: {error}")
                else:
                    entry.facts[key] = entry.facts[key] + value if key in entry.facts else value
    if blanks := [key for key in STATS if key in row and key not in entry.facts]:
        reading.notes.append(
            f"Line {line} has no {' or '.join(blanks)}: the game's own value or the default stands."
        )
    reading.entries.append(entry)


def _value(key: str, cell: str, uid_format: str) -> object:
    if key == "tags":
        return read_tags(cell, uid_format)
    if key == "role":
        role = unicodedata.normalize("NFKC", cell).lower().rstrip(".")
        if role not in ROLES:
            raise InvalidInputError(f"{quoted(cell)} is not a role. {suggestion(cell, ROLES)}")
        return role
    if key in STATS:
        number = unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace(",", ".")
        if not _NUMBER.fullmatch(number) or not float(number).is_integer():
            raise InvalidInputError(
                f"{quoted(cell)} is not a whole number. Write one such as 3, or leave it empty."
            )
        return int(float(number))
    return " ".join(cell.split())
