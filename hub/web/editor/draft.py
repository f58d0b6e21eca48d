"""One version of a game file, as far as it can be read, with all that is wrong with it."""

import hashlib
import json
import logging
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from hub.cues.sound_files import unplayable
from hub.rules import new_game
from hub.rules.game import Game
from hub.rules.spec import GameSpec
from hub.web.editor import advice
from hub.web.editor.documents import table, value_at, without
from hub.web.editor.labels import HELP, LABELS, spelt_out
from hub.web.editor.notes import Notes
from hub.web.editor.parts import Editor, Finding, Keys
from hub.web.editor.schema import Shape, field_at, fields_of
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import GameFile
from props.gamefile.fields import Document
from props.gamefile.syntax import parse_toml
from props.gamefile.validation import examine
from props.gamefile.writing import written

log = logging.getLogger("pfahler")

GAME_FILE = "game.toml"
DATA = "data"
"""The hub's data directory, in a game's folder."""


class Draft:
    """What a view and an action are given.

    `document` is the file as plain data. `game` is the model: where the file has faults, without the
    faulty keys, and None if nothing is left. `problems` has the reasons why the file cannot be shown at all.
    """

    def __init__(self, text: str, version: str, folder: Path, specs: Mapping[str, GameSpec]) -> None:
        self.text, self.version, self.folder = text, version, folder
        self.notes = Notes(folder / DATA)
        self.document: Document = {}
        self.game: GameFile | None = None
        self.problems: tuple[str, ...] = ()
        self._faults: list[tuple[Keys, str]] = []
        self._specs = specs
        self.rules, self.editor = "", Editor()
        try:
            self.document = parse_toml(text, GAME_FILE)
            self.game, self._faults = examine(self.document, GAME_FILE)
            self.rules = str(self.document.get("rules", "")).strip().lower()
            if self.rules in specs:
                self.editor = self.spec.part("editor") or self.editor
        except PfahlerError as error:
            self.problems = error.problems
        if self.rules not in specs and not self.problems:
            faults = (f"rules: {fault}" for keys, fault in self._faults if keys == ("rules",))
            self.problems = (*faults,) or ("rules: this game is not installed. Install it first.",)

    def changed_to(self, document: Document) -> "Draft":
        """Return the draft that this document would be. Nothing is saved."""
        text = "".join(f"{written({key: value})[2:-2]}\n" for key, value in document.items())
        return Draft(text, "", self.folder, self._specs)

    @property
    def spec(self) -> GameSpec:
        return self._specs[self.rules]

    @property
    def title(self) -> str:
        return str(self.document.get("title") or self.folder.name)

    @property
    def shape(self) -> Shape:
        return Shape("table", models=(self.spec.model,))

    @cached_property
    def sections(self) -> list[str]:
        """The tables of things that have a form."""
        found = [field.key for field in fields_of(self.shape, None) if field.shape.holds_things]
        ordered = dict.fromkeys([*self.spec.model.SECTIONS, *found])
        return [section for section in ordered if section in found and section not in self.editor.hidden]

    @property
    def ids(self) -> set[str]:
        return {thing_id for section in self.sections for thing_id in self.things(section)}

    def things(self, section: str) -> dict[str, Document]:
        """Return the keys of each thing in a section, by its id."""
        return {thing_id: table(thing) for thing_id, thing in table(self.document.get(section)).items()}

    def name_of(self, section: str, thing_id: str) -> str:
        """Return a thing's name, or its id if it has none."""
        if self.game and thing_id in getattr(self.game, section, ()):
            return self.game.name_of(thing_id, section)
        return str(value_at(self.document, (section, thing_id, "name")) or thing_id)

    def key_name(self, keys: Keys) -> str:
        """Return the keys with no ids and positions, such as "props.at"."""
        named = (*keys[:1], *keys[2:]) if keys[:1] and self._holds_things(keys[0]) else keys
        return ".".join(key for key in named if isinstance(key, str))

    def label_of(self, keys: Keys) -> str:
        """Return the label of the field at these keys."""
        name, field = self.key_name(keys), field_at(self.spec.model, self.document, keys)
        title = self.editor.labels.get(name) or (field and field.title)
        return title or LABELS.get(name) or spelt_out(name.rpartition(".")[2] or "the game")

    def help_of(self, keys: Keys) -> str:
        """Return the help for the field at these keys. It may be empty."""
        name, field = self.key_name(keys), field_at(self.spec.model, self.document, keys)
        if name in self.editor.help:
            return self.editor.help[name]
        described = field.description if field else None
        return described or HELP.get(name) or (HELP["tags"] if name.endswith(".tags") else "")

    def valid_game(self) -> GameFile:
        """Return the game. Raises InvalidInputError if its file has faults."""
        if self.game is None or self._faults:
            raise InvalidInputError("The game has faults. Mend those that the overview lists, and try again.")
        return self.game

    @property
    def is_valid(self) -> bool:
        """Whether the file reads as a game, with no fault."""
        return self.game is not None and not self._faults

    @cached_property
    def laid_out(self) -> Game[Any] | None:
        """The game's rules as they stand before any input, or None if the file has faults. Only read it."""
        return new_game(self.valid_game()) if self.is_valid else None

    @property
    def is_playable(self) -> bool:
        """Whether the file is valid, and the check finds no error in it."""
        return self.is_valid and all(finding.severity == "warning" for finding in self.findings)

    @cached_property
    def findings(self) -> list[Finding]:
        """What `pfahler check` would say, each placed at what it concerns, with a fix if there is one."""
        if self.problems:
            return []
        try:
            return [self.editor.advise(self, advice.advised(self, finding)) for finding in self._found()]
        except Exception as error:
            # One game's own code must not take the list of all games down with it.
            log.exception("The check of %s broke off.", self.folder)
            return [
                Finding("error", "broken_check", f"The game’s check broke off: {error!r}. Tell its author.")
            ]

    def findings_at(self, *keys: str | int) -> list[Finding]:
        """Return the findings about this section, thing or key, or about anything in it."""
        return [finding for finding in self.findings if finding.about[: len(keys)] == keys]

    def digest(self, but: Collection[str] = ()) -> str:
        """Return a hash of the game, without its tags, cues, hidden keys and the keys in `but`."""
        ignored = {"cues", *self.editor.hidden, *but, *(f"{section}.tags" for section in self.sections)}
        kept = {key: value for key, value in without(self.document, ignored).items() if value != {}}
        return hashlib.sha256(json.dumps(kept, sort_keys=True, default=str).encode()).hexdigest()[:16]

    def _holds_things(self, key: Any) -> bool:
        return any(field.key == key and field.shape.holds_things for field in fields_of(self.shape, None))

    def _found(self) -> Iterator[Finding]:
        for keys, fault in self._faults:
            yield Finding("fault", "unreadable", fault, tuple(key for key in keys if key != "[key]"))
        if self.game is None or self.laid_out is None:
            return
        errors, warnings = self.laid_out.check()
        yield from (Finding("error", problem.code, problem.message) for problem in errors)
        for message in unplayable(self.game, self.folder):
            yield Finding("error", "sound_file", message)
        yield from (Finding("warning", problem.code, problem.message) for problem in warnings)
