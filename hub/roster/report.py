"""What an import would do, for the command line and for the browser."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

from props.errors import InvalidInputError, quoted
from props.gamefile import GameFile
from props.gamefile.edits import describe
from props.gamefile.fields import Document

LONGEST_VALUE = 80


@dataclass(frozen=True)
class ColumnUse:
    heading: str
    use: str
    examples: list[str]


@dataclass(frozen=True)
class Change:
    """One player or thing that is added, changed or removed."""

    verb: str
    section: str
    id: str
    name: str
    details: list[str]
    overwrites: bool = False
    """Whether a value that the game has is lost."""


@dataclass
class Preview:
    """How a sheet was read, and what it would change. With any problem, the patch is empty."""

    section: str
    sections: list[str]
    """The kinds of sheet that this game has."""
    patch: Document = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: list[ColumnUse] = field(default_factory=list)
    uses: dict[str, str] = field(default_factory=dict)
    """What a column can be taken for, each with its label."""
    rows: list[tuple[int, str]] = field(default_factory=list)
    """Each row's line and a few of its words, those that were left out included."""
    changes: list[Change] = field(default_factory=list)
    header_line: int = 0
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    encoding: str = ""

    @property
    def seen(self) -> str:
        """A digest of the changes, by which a later request says which preview it agrees to."""
        shown = [self.patch, [asdict(change) for change in self.changes]]
        return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def summary(self) -> str:
        """Such as "2 players added, 1 changed and 5 removed"."""
        verbs = [change.verb for change in self.changes if change.section == self.section]
        counts = [(verbs.count(verb), verb) for verb in ("added", "changed", "removed") if verb in verbs]
        if not counts:
            return "No change" if not self.changes else f"No change to the {self.section}"
        (number, verb), *others = counts
        parts = [f"{number} {self.section[: -1 if number == 1 else None]} {verb}"]
        parts += [f"{number} {verb}" for number, verb in others]
        return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))

    def confirmed(self, seen: str | None = None) -> Document:
        """Return the patch.

        Raises InvalidInputError if the sheet has problems, or if `seen` is that of another preview.
        """
        if self.problems:
            raise InvalidInputError(*self.problems)
        if seen and seen != self.seen and self.patch:
            raise InvalidInputError("The game has changed since the preview. Look at it again, then import.")
        return self.patch

    def column_lines(self) -> list[str]:
        return [
            f"Column {number}, {quoted(column.heading) if column.heading else 'with no heading'}: "
            f"{self.uses[column.use]}"
            for number, column in enumerate(self.columns, 1)
            if column.heading or column.examples
        ]

    def lines(self) -> list[str]:
        """Return the whole report but for the problems, as text."""
        changes = [
            f"{change.section}{'.' * bool(change.id)}{change.id} is {change.verb}: {change.name}"
            + "".join(f"; {detail}" for detail in change.details)
            for change in self.changes
        ]
        return [*self.column_lines(), *changes, *self.notes, *([] if self.problems else [f"{self.summary}."])]

    def as_json(self) -> dict[str, Any]:
        shown = {key: value for key, value in asdict(self).items() if key != "patch"}
        # As a list, since JSON objects lose their order.
        return {
            **shown,
            "ok": True,
            "uses": list(self.uses.items()),
            "seen": self.seen,
            "summary": self.summary,
        }


def changes_in(before: GameFile, after: GameFile, patch: Document) -> list[Change]:
    old = before.document()
    changes = []
    for section, things in patch.items():
        if section not in before.SECTIONS:
            changes.append(Change("changed", section, "", section, describe(old, {section: things}), True))
            continue
        for thing_id, facts in things.items():
            was = old.get(section, {}).get(thing_id)
            name = (after if facts is not None else before).name_of(thing_id, section)
            verb = "removed" if facts is None else "added" if was is None else "changed"
            pairs = _pairs(was or {}, facts or {})
            details = [_detail(*pair) for pair in pairs if (verb, pair[0]) != ("added", "name")]
            overwrites = any(value is not None for _, value, _ in pairs)
            changes.append(Change(verb, section, thing_id, name, details, overwrites))
    return changes


def _pairs(was: Document, facts: Document) -> list[tuple[str, object, object]]:
    """Return each key that changes, with its old and its new value."""
    pairs: list[tuple[str, object, object]] = []
    for key, new in facts.items():
        pairs += _pairs(was.get(key) or {}, new) if isinstance(new, dict) else [(key, was.get(key), new)]
    return pairs


def _detail(key: str, old: object, new: object) -> str:
    label = key.replace("_", " ")
    return f"{label}: {_shown(new)}" if old is None else f"{label}: from {_shown(old)} to {_shown(new)}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
    text = "".join(c for c in " ".join(text.split()) if c.isprintable()) or "nothing"
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
