"""`GameSpec`: the one object by which a game is declared."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pkgutil import resolve_name
from typing import Any, Literal

from hub.rules.game import Game
from props.gamefile import GameFile, Source, parse_game, registry
from props.gamefile.codes import Codes
from props.gamefile.registry import BrokenGameError

PartName = Literal["web", "cards", "roster", "starter", "story", "demo", "rehearsal", "editor"]


@dataclass(frozen=True, kw_only=True)
class GameSpec:
    """A game's model and rules, and any parts that it brings in place of the defaults.

    A part is the object itself, or its name as `"package.module:object"`. A named part is imported when it
    is first used, so that a replay loads no Flask, and a hub no PDF library.
    """

    model: type[GameFile]
    """What its file holds."""
    game: type[Game[Any]]
    """Its rules."""
    title: str = ""
    """Its name in a list of games."""
    about: str = ""
    """One sentence for an organiser who is choosing a game."""
    codes: Codes | None = None
    """Its verdicts and alerts. With them, a misspelt code in a cue is refused."""
    sample: str | None = None
    """A game file to look at and copy, as `"package:file.toml"`."""
    web: object = None
    """A `hub.web.plugins.GamePlugin`: its pages."""
    cards: object = None
    """Given the game file and `hub.printing.press.Links`, yields each `hub.printing.sheets.Card`."""
    roster: object = None
    """A `hub.roster.casting.Casting`: what a new player needs."""
    starter: object = None
    """A `hub.starter.Starter`: the file that `pfahler new` writes."""
    story: object = None
    """A `hub.story.teller.Storyteller`: a round, told afterwards."""
    demo: object = None
    """A `hub.demo.stage.Show`: the players of `pfahler demo`."""
    rehearsal: object = None
    """A `hub.demo.rehearsal.Rehearsal`: what `pfahler rehearse` plays and reports."""
    editor: object = None
    """What it adds to the forms that the editor makes from its model."""
    commands: Mapping[str, str] = field(default_factory=dict)
    """Subcommands of `pfahler`, each a click command named as `"package.module:object"`."""

    def part(self, name: PartName) -> Any:
        """Return a part, or None if the game leaves it out. Raises BrokenGameError if it cannot be loaded."""
        given = getattr(self, name)
        return self._resolve(given) if isinstance(given, str) else given

    def command(self, name: str) -> Any:
        """Return one of `commands`. Raises BrokenGameError if it cannot be loaded."""
        return self._resolve(self.commands[name])

    def read_sample(self) -> Source | None:
        """Return the sample game, if there is one."""
        if self.sample is None:
            return None
        package, _, file = self.sample.partition(":")
        return parse_game(files(package).joinpath(file).read_text(encoding="utf-8"), file)

    def _resolve(self, name: str) -> Any:
        try:
            return resolve_name(name)
        except Exception as error:
            cause = f"{name}: {type(error).__name__}: {error}"
            raise BrokenGameError(self.title or self.game.__name__, cause) from error


def spec_of(rules: str) -> GameSpec:
    """Return the installed game with these rules.

    Raises InvalidInputError if there is none, and BrokenGameError if it cannot be loaded.
    """
    spec = registry.load(rules)
    if not isinstance(spec, GameSpec):
        raise BrokenGameError(rules, "its entry point is not a GameSpec")
    return spec


def installed() -> dict[str, GameSpec]:
    """Return every installed game that can be loaded, by its `rules`."""
    return {name: spec for name, spec in registry.working().items() if isinstance(spec, GameSpec)}
