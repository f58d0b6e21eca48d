"""One line of a journal, and its form as a database row."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from hub.rules.game import Game
from hub.rules.rows import Alert
from hub.rules.tables import Change
from hub.rules.verdict import Input, Verdict

UNDECIDED = Verdict(False, "undecided", "")
COLUMNS = "line, t, sender, key, input, ok, code, message, notes, changes"


class Entry(NamedTuple):
    line: int
    t: float
    input: Input
    sender: str = "file"
    """`node:ID`, `player:ID`, `gm`, `host`, `hub` or `file`."""
    key: str | None = None
    """What a repeat of this input is known by."""
    verdict: Verdict = UNDECIDED
    """As it now stands."""
    changes: Sequence[Change] = ()
    void: bool = False
    ids: Sequence[str] = ()
    """The new ids that it was given, which stay its own."""
    together: bool = False
    """It came late in one batch with the line before, and the two were decided at one go."""
    upset: Alert | None = None
    """The alert that it raised by coming late. No going back takes that away."""
    first: Verdict | None = None
    """The verdict that its sender got, if that has since changed."""
    heard: float | None = None
    """When it arrived, if its sender dated it earlier."""

    @property
    def order(self) -> tuple[float, int]:
        return (self.t, self.line)

    @property
    def receipt(self) -> Verdict:
        return self.first or self.verdict

    def as_json(self) -> dict[str, Any]:
        fields = {"line": self.line, "t": self.t, "input": self.input, "sender": self.sender}
        return self.verdict.as_json() | fields

    def as_line(self) -> dict[str, Any]:
        """Return the input in the form that `pfahler replay` reads."""
        return {"t": self.t, **self.input, **({"together": True} if self.together else {})}


_FIRST_NOTE = Entry._fields.index("void")
_NOTES = ("detail", "signal", *Entry._fields[_FIRST_NOTE:])


def to_row(entry: Entry) -> tuple[Any, ...]:
    verdict = entry.verdict
    values = (verdict.detail, verdict.signal, *entry[_FIRST_NOTE:])
    notes = any(values) and {name: note for name, note in zip(_NOTES, values, strict=True) if note}
    return (
        entry.line,
        entry.t,
        entry.sender,
        entry.key,
        to_json(entry.input).decode(),
        verdict.ok,
        verdict.code,
        verdict.message,
        to_json(notes).decode() if notes else None,
        write_changes(entry.changes),
    )


def from_row(row: Sequence[Any], game: Game[Any] | None = None) -> Entry:
    """Build an entry from its stored row. With no game, it comes without its changes."""
    line, t, sender, key, given, ok, code, message, stored_notes, changes = row
    notes = from_json(stored_notes) if stored_notes else {}
    return Entry(
        line,
        t,
        from_json(given),
        sender,
        key,
        Verdict(bool(ok), code, message, notes.get("detail"), notes.get("signal")),
        read_changes(changes, game) if game else (),
        notes.get("void", False),
        tuple(notes.get("ids", ())),
        notes.get("together", False),
        Alert(*notes["upset"]) if "upset" in notes else None,
        Verdict(*notes["first"]) if "first" in notes else None,
        notes.get("heard"),
    )


def write_changes(changes: Iterable[Change]) -> str | None:
    rows = [(table, key, old and old._asdict(), new and new._asdict()) for table, key, old, new in changes]
    return to_json(rows).decode() if rows else None


def read_changes(stored: str | None, game: Game[Any]) -> tuple[Change, ...]:
    return tuple(
        Change(table, key, game.tables[table].read_row(old), game.tables[table].read_row(new))
        for table, key, old, new in from_json(stored or "[]")
    )
