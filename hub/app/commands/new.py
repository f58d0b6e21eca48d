import re
import shlex
from datetime import date
from pathlib import Path

import click
from click.core import ParameterSource

from hub.app.commands.roster import uid_format_option
from hub.games.psychostalker import starter as psychostalker
from hub.games.psychostalker.starter_building import build, listed
from hub.games.ship import starter as ship
from hub.roster import LARGEST_ROSTER, Roster, read_roster, roster_of
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import GameFile, parse_game
from props.gamefile.edits import merge, rewrite
from props.gamefile.fields import Document
from props.gamefile.validation import MODELS
from props.text import read_bytes

NAME = "The new game"
MOST_PLAYERS = 500
OWN_OPTIONS = {"psychostalker": ("floors", "rooms", "stairs", "exits", "extended"), "ship": ("timezone",)}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--rules",
    type=click.Choice(list(MODELS), case_sensitive=False),
    default="psychostalker",
    show_default=True,
)
@click.option("--title", help="The name of the game.")
@click.option(
    "--floors", type=click.IntRange(1, 99), metavar="N", help="Floors.  [default: as the rooms need, or 2]"
)
@click.option(
    "--rooms", multiple=True, metavar="RANGES", help="Such as 101-106,201-212,2:Lab.  [default: 4 a floor]"
)
@click.option("--stairs", default="2", show_default=True, metavar="N|NAMES", help="Such as 1, or east,west.")
@click.option("--exits", default="2", show_default=True, metavar="N|NAMES", help="Such as 3, or front,back.")
@click.option("--extended", is_flag=True, help="Extended play, with clues and the artifact.")
@click.option(
    "--players", metavar="N|NAMES", help="Such as 6, or Sam,Ana,Ben. The first is the stalker.  [default: 5]"
)
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="FILE.csv",
    help="Take the players from a spreadsheet.",
)
@uid_format_option
@click.option(
    "--nodes", type=click.IntRange(0, 500), metavar="N", help="How many Pis you have; 0 for phones alone."
)
@click.option("--timezone", metavar="ZONE", help="For Ship, such as Europe/Paris.  [default: this machine's]")
def command(
    folder: Path,
    rules: str,
    title: str | None,
    floors: int | None,
    rooms: tuple[str, ...],
    stairs: str,
    exits: str,
    extended: bool,
    players: str | None,
    roster: Path | None,
    uid_format: str,
    nodes: int | None,
    timezone: str | None,
) -> None:
    """Write DIR/game.toml, a commented game to start from."""
    _refuse_other_games_options(rules)
    if players and roster:
        raise InvalidInputError("--players and --roster both say who plays. Give one of them.")
    samples, names = _players(players or "5")

    def starter(number: int) -> str:
        if rules == "ship":
            zone = timezone or ship.local_timezone()
            return ship.starter(title or "The crossing of 1886", number, nodes, date.today(), zone)
        building = build(floors, ",".join(rooms), stairs, exits)
        return psychostalker.starter(title or "A night in the dark", building, number, extended, nodes)

    def cast(game: GameFile) -> Roster:
        return (
            roster_of(names, "--players", game)
            if data is None
            else read_roster(data, str(roster), game, uid_format)
        )

    data = read_bytes(roster, LARGEST_ROSTER) if roster else None
    source = parse_game(starter(samples), NAME)
    if roster or names:
        # Begin again with as many samples as there are players, so that the weapons are spread for them all.
        playing = _playing(merge(source.game.document(), cast(source.game).patch))
        if playing < 2:
            raise InvalidInputError(
                f"{roster}: a game takes a stalker and a victim, or two passengers. Add what is missing."
            )
        source = parse_game(starter(playing), NAME)
        found = cast(source.game)
        source = parse_game(rewrite(source.text, found.patch), NAME)
        for note in found.notes:
            click.echo(note)
    path = folder / "game.toml"
    _write_new(path, source.text)
    sizes = {section: len(getattr(source.game, section)) for section in source.game.SECTIONS}
    counts = [f"{size} {section[:-1] if size == 1 else section}" for section, size in sizes.items() if size]
    click.echo(f"Wrote {path}: {', '.join(counts)}.")
    click.echo(f"Fill in its [safety] lines, and then: pfahler check {shlex.quote(str(path))}")


def _refuse_other_games_options(rules: str) -> None:
    context = click.get_current_context()
    for other, options in OWN_OPTIONS.items():
        for option in options:
            if other != rules and context.get_parameter_source(option) is not ParameterSource.DEFAULT:
                raise InvalidInputError(f"--{option} is for --rules {other}. Leave it out.")


def _players(text: str) -> tuple[int, list[str]]:
    """How many sample players to write, and the names that then take their place."""
    names = listed(text)
    is_count = len(names) == 1 and re.fullmatch("[0-9]{1,9}", names[0])
    number = int(names[0]) if is_count else len(names)
    if not 2 <= number <= MOST_PLAYERS:
        raise InvalidInputError(
            f"--players: give a number from 2 to {MOST_PLAYERS}, or names such as Sam,Ana,Ben."
        )
    return number, [] if is_count else names


def _playing(document: Document) -> int:
    roles = [player.get("role") for player in document["players"].values()]
    return len(roles) - roles.count("out") if "stalker" in roles or None in roles else 0


def _write_new(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise PfahlerError(
            f"{path} is already there, and was left as it is. Name another folder, or move it."
        ) from None
