"""What a game can add to the editor. All of it is optional."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from flask import Blueprint

from props.gamefile.fields import Document

if TYPE_CHECKING:
    from hub.web.editor.draft import Draft

Keys = tuple[str | int, ...]
"""The way to a value in the game file, such as ("props", "key-gold", "at")."""
Given = Mapping[str, Any]
"""What the page sent with an action. An uploaded file is a Werkzeug `FileStorage`."""


@dataclass(frozen=True)
class Change:
    """What an action does to the game file."""

    patch: Document
    """A merge patch: a table merges, and None deletes."""
    said: str
    """What was done, such as "Added Ana". The Undo button shows it too."""
    show: Keys = ()
    """The thing to open afterwards."""
    notes: Document = field(default_factory=dict)
    """What to keep in the game's notes once the change is saved."""
    go: str | None = None
    """An address to open afterwards."""
    download: tuple[str, bytes] | None = None
    """The name and content of a file for the browser to save. It is never written into the game's folder."""
    work: "Work | None" = None
    """What is still to do, if that takes a while. It is run on a thread."""


Work = Generator[float | Change, None, None]
"""Yields its progress from 0 to 1, and last the change that it has come to."""
Action = Callable[["Draft", Given], Change]
"""Raises InvalidInputError, with the cause and the fix, to refuse."""


class Fix(NamedTuple):
    """A button that mends a finding, by a merge patch or by one of the game's actions."""

    label: str
    patch: Document | None = None
    action: str | None = None


@dataclass(frozen=True)
class Finding:
    """Something that is wrong with a game. A fault or an error stops it from starting."""

    severity: Literal["fault", "error", "warning"]
    code: str
    message: str
    about: Keys = ()
    """The section, thing or key at which it is shown, or the name of a page."""
    fix: Fix | None = None

    @property
    def key(self) -> str:
        """Tells it from the game's other findings, so that a second press cannot mend another."""
        return f"{self.code} {self.about} {self.message}"


class Status(NamedTuple):
    """How far one step of the path has come."""

    state: Literal["done", "todo", "problem", "optional"]
    text: str = ""


@dataclass(frozen=True)
class View:
    """A page of the editor. Its template is a fragment, which is given `draft` and the context."""

    name: str
    label: str
    template: str
    context: Callable[["Draft"], Mapping[str, Any]] = lambda _: {}
    assets: Sequence[str] = ()
    """Style sheets and scripts in the static folder of the game's blueprint."""
    covers: Collection[str] = ()
    """The sections whose things it edits. They then get no page of their own."""
    status: Callable[["Draft"], Status] = lambda _: Status("optional")
    about: str = ""
    """One line on what is done here, for the overview."""


@dataclass(frozen=True, kw_only=True)
class Editor:
    """A game's own part of the editor. A key is named with no ids, as in "props.at"."""

    blueprint: Blueprint | None = None
    """Holds the templates and static files of the views."""
    views: Sequence[View] = ()
    """Pages that describe the game. They come before the forms."""
    steps: Sequence[View] = ()
    """Pages that get it ready. They come before rehearsing and printing."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    """What the views can send, by name."""
    advise: Callable[["Draft", Finding], Finding] = lambda _, finding: finding
    """Says what a finding is about, and how one press mends it."""
    blank: Callable[[str], str] | None = None
    """The text of a new game with this title, if the starter's would give too much to delete."""
    report: str | None = None
    """A template that shows a rehearsal's `report`, in place of its lines of text."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Labels that replace the model's, for a key or for one of its choices, as in "props.kind.key"."""
    help: Mapping[str, str] = field(default_factory=dict)
    """Help that replaces the model's description of a key, where that speaks of the file."""
    hidden: Collection[str] = ()
    """Keys that get no form, and that neither a rehearsal nor a card depends on."""
    pictures: Collection[str] = ()
    """Keys that name a picture in the game's folder. Their fields take an upload."""
    unprinted: Collection[str] = ()
    """Further keys that appear on no card."""
    applies: Callable[[str, Document, str], bool] = lambda _section, _thing, _key: True
    """Whether a key means anything for this thing, as it stands."""
    new_thing: Callable[["Draft", str], Document] = lambda _draft, _section: {}
    """The keys with which a new thing in that section begins."""
    goes_with: Callable[["Draft", str, str], Iterable[tuple[str, str]]] = lambda _draft, _section, _id: ()
    """The section and id of each thing that is removed with this one, though the model would let it stay."""
    follow_up: Callable[["Draft", "Draft"], Document] | None = None
    """Given the game before and after a form's change, a merge patch of what should change with it."""
