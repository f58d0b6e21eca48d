import stat
from pathlib import Path
from typing import Any

import click

from hub.app.commands._options import game_argument
from hub.roster import LARGEST_ROSTER, UID_FORMATS, Choices
from hub.roster.preview import preview
from hub.storage.atomic_files import write_whole
from props.errors import InvalidInputError, quoted
from props.gamefile import parse_game, read_game
from props.gamefile.edits import rewrite
from props.text import read_bytes

uid_format_option = click.option(
    "--uid-format",
    type=click.Choice(list(UID_FORMATS), case_sensitive=False),
    default="auto",
    show_default=True,
    help="What wrote the roster's tags. Name it when they are bare digits.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="Such as cp1250, for a CSV file that is not Unicode or Western European.",
)


@click.command()
@game_argument
@click.argument("file", metavar="FILE", type=click.Path(path_type=Path))
@uid_format_option
@encoding_option
@click.option("--items", is_flag=True, help="FILE lists the game's items, and not its players.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.  [default: the likeliest]")
@click.option(
    "--header", type=click.IntRange(0, 50), metavar="LINE", help="The line of headings; 0 for none."
)
@click.option(
    "--column",
    multiple=True,
    metavar="HEADING=USE",
    help="What a column is for, such as Alias=name, '#3=tag' or Role=none.",
)
@click.option("--skip", multiple=True, type=int, metavar="LINE", help="Leave this line out.")
@click.option("--replace", is_flag=True, help="Remove those whom FILE does not list.")
@click.option("--add-only", is_flag=True, help="Leave those whom GAME already has as they are.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and leave GAME as it is.")
def command(
    game: Path, file: Path, items: bool, column: tuple[str, ...], dry_run: bool, **given: Any
) -> None:
    """Add or update the players of GAME from a spreadsheet: CSV, xlsx, xls or ods.

    It needs a column of names. It says what each column was taken for, and what changes.
    """
    source = read_game(game)
    choices = Choices(section="items" if items else None, columns=dict(map(_column, column)), **given)
    report = preview(read_bytes(file, LARGEST_ROSTER), str(file), source.game, choices)
    for line in report.lines():
        click.echo(line)
    if not (patch := report.confirmed()):
        click.echo(f"{game} already has all that is in {file}.")
    elif dry_run:
        click.echo(f"{game} is unchanged, as this was a dry run.")
    else:
        text = parse_game(rewrite(source.text, patch), source.name).text
        write_whole(game.resolve(), text.encode(), stat.S_IMODE(game.stat().st_mode))
        click.echo(f"Wrote {game}.")


def _column(text: str) -> tuple[str, str]:
    heading, sign, use = text.rpartition("=")
    if not sign:
        raise InvalidInputError(f"--column: {quoted(text)} has no =. Write it like Alias=name.")
    return heading, use
