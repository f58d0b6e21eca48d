"""How a game describes the spreadsheets that it can import."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hub.roster.cells import one_line
from props.gamefile.fields import Document


@dataclass(frozen=True)
class Column:
    """A column that fills one key of a player, or of whatever the sheet lists."""

    key: str
    headings: tuple[str, ...] = ()
    """What else people head it, besides the key. Letter case, spaces and punctuation do not matter."""
    read: Callable[[str], object] = one_line
    """Turns a cell that is not empty into its value. Raises InvalidInputError if it cannot."""
    label: str = ""
    stored: bool = True
    """If false, the value is left out of the patch, for `SheetKind.finish` to use."""
    answers: Callable[[list[str]], bool] | None = None
    """Lets a form's question that mentions a heading fill this key, if its cells pass this test."""

    @property
    def title(self) -> str:
        return self.label or self.key.replace("_", " ").capitalize()


@dataclass
class Entry:
    """One row. `facts` holds values by key, and `others` the kept columns' text by heading."""

    line: int
    id: str
    facts: Document
    others: dict[str, str] = field(default_factory=dict)
    email: str = ""


@dataclass
class Reading:
    """All the rows of a sheet. A problem stops the import, and a note is only shown."""

    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class SheetKind:
    """One kind of sheet. Its name, id, tags and email columns are found without being listed."""

    section: str = "players"
    """The table of the game file that the rows go into."""
    noun: str = "player"
    columns: Sequence[Column] = ()
    name_headings: tuple[str, ...] = ()
    """Headings that are taken for the name before any other, such as "character"."""
    person: str | None = None
    """The key that the ordinary name columns fill, when one of `name_headings` has given the name."""
    telltales: tuple[str, ...] = ()
    """Headings that only this kind has. Such a sheet is not read as players unless that is asked for."""
    keeps_others: bool = False
    """Whether the columns that fill no key are passed on, as `Entry.others`."""
    prepare: Callable[[Any, Reading], None] | None = None
    """Takes the game file and the rows before they are matched, and may give a row its id."""
    finish: Callable[[Any, Reading, Document], None] | None = None
    """Completes the patch in place. Takes the game file, the rows with their final ids, and the patch."""
    without: Callable[[Any, str], Document] | None = None
    """Takes the game file and an id. Returns the patch for what must go, or change, along with it."""
    remarks: Callable[[Any, Document], Iterable[str]] | None = None
    """Takes the game in play and the patch. Returns notes for a preview on a running hub."""
