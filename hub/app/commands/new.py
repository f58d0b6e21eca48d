import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hub.app.commands._options import rules_option
from hub.app.commands.roster import encoding_option, uid_format_option
from hub.roster import LARGEST_ROSTER, Choices, Preview, roster_of
from hub.roster.casting import casting_of
from hub.roster.preview import preview
from hub.starter import starter_of
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import GameFile, parse_game, registry
from props.gamefile.edits import merge, rewrite
from props.gamefile.registry import BrokenGameError
from props.text import read_bytes

NAME = "The new game"
MOST_PLAYERS = 500


def _own_options() -> dict[str, list[click.Option]]:
    """Return each game's own options. A broken game has none, and says why when it is chosen."""
    found = {}
    for rules in registry.names():
        with suppress(BrokenGameError):
            found[rules] = list(starter_of(rules).options)
    return found


OWN_OPTIONS = _own_options()


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@rules_option
@click.option("--title", help="The name of the game.")
@click.option(
    "--players",
    metavar="N|NAMES",
    help="Such as 6, or Sam,Ana,Ben. In a chase, the first stalks.  [default: 5]",
)
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Take the players from a spreadsheet.",
)
@uid_format_option
@encoding_option
@click.option(
    "--nodes", type=click.IntRange(0, 500), metavar="N", help="How many Pis you have; 0 for phones alone."
)
def command(
    folder: Path,
    rules: str,
    title: str | None,
    players: str | None,
    roster: Path | None,
    uid_format: str,
    encoding: str | None,
    nodes: int | None,
    **options: Any,
) -> None:
    """Write DIR/game.toml, a commented game to start from."""
    own = _options_of(rules, options)
    if players and roster:
        raise InvalidInputError("--players and --roster both say who plays. Give one of them.")
    samples, names = _players(players or "5")

    def starter(number: int) -> str:
        return starter_of(rules).write(title, number, nodes, **own)

    def cast(game: GameFile) -> Preview:
        if data is None:
            return roster_of(names, "--players", game)
        return preview(data, str(roster), game, Choices(uid_format=uid_format, encoding=encoding))

    data = read_bytes(roster, LARGEST_ROSTER) if roster else None
    source = parse_game(starter(samples), NAME)
    if roster or names:
        # Begin again with as many samples as there are players, so that the weapons are spread for them all.
        casting = casting_of(source.game)
        playing = casting.playing(merge(source.game.document(), cast(source.game).confirmed()))
        if playing < 2:
            raise InvalidInputError(f"{roster}: a game takes {casting.too_few}. Add what is missing.")
        source = parse_game(starter(playing), NAME)
        found = cast(source.game)
        source = parse_game(rewrite(source.text, found.confirmed()), NAME)
        for note in [*found.column_lines(), *found.notes]:
            click.echo(note)
    path = folder / "game.toml"
    _write_new(path, source.text)
    sizes = {section: len(getattr(source.game, section)) for section in source.game.SECTIONS}
    counts = [f"{size} {section[:-1] if size == 1 else section}" for section, size in sizes.items() if size]
    click.echo(f"Wrote {path}: {', '.join(counts)}.")
    click.echo(f"Fill in its [safety] lines, and then: pfahler check {shlex.quote(str(path))}")


command.params += {it.name: it for options in OWN_OPTIONS.values() for it in options}.values()


def _options_of(rules: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were typed for this game. Raises InvalidInputError for one of another game."""
    source_of = click.get_current_context().get_parameter_source
    typed = {name: value for name, value in given.items() if source_of(name) is not ParameterSource.DEFAULT}
    own = {option.name for option in OWN_OPTIONS.get(rules, ())}
    for other, options in OWN_OPTIONS.items():
        for option in options:
            if option.name in typed and option.name not in own:
                raise InvalidInputError(f"{option.opts[0]} is for --rules {other}. Leave it out.")
    return typed


def _players(text: str) -> tuple[int, list[str]]:
    """Return how many sample players to write, and the names that then take their place."""
    names = [word.strip() for word in re.split("[,;]", text) if word.strip()]
    is_count = len(names) == 1 and re.fullmatch("[0-9]{1,9}", names[0])
    number = int(names[0]) if is_count else len(names)
    if not 2 <= number <= MOST_PLAYERS:
        raise InvalidInputError(
            f"--players: give a number from 2 to {MOST_PLAYERS}, or names such as Sam,Ana,Ben."
        )
    return number, [] if is_count else names


def _write_new(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise PfahlerError(
            f"{path} is already there, and was left as it is. Name another folder, or move it."
        ) from None
