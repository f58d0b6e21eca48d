import stat
from pathlib import Path

import click

from hub.app.commands._options import game_argument
from hub.roster import LARGEST_ROSTER, UID_FORMATS, read_roster
from hub.storage.atomic_files import write_whole
from props.gamefile import parse_game, read_game
from props.gamefile.edits import describe, rewrite
from props.text import read_bytes

uid_format_option = click.option(
    "--uid-format",
    type=click.Choice(list(UID_FORMATS), case_sensitive=False),
    default="auto",
    show_default=True,
    help="What wrote the roster's tags. Name it when they are bare digits.",
)


@click.command()
@game_argument
@click.argument("sheet", metavar="FILE.csv", type=click.Path(path_type=Path))
@uid_format_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and leave GAME as it is.")
def command(game: Path, sheet: Path, uid_format: str, dry_run: bool) -> None:
    """Add or update the players of GAME from a spreadsheet.

    The columns are name, and any of id, tag and role; for Ship, cabin, attack, evade, hp and resources.
    """
    source = read_game(game)
    roster = read_roster(read_bytes(sheet, LARGEST_ROSTER), str(sheet), source.game, uid_format)
    if roster.patch and not dry_run:
        text = parse_game(rewrite(source.text, roster.patch), source.name).text
        write_whole(game.resolve(), text.encode(), stat.S_IMODE(game.stat().st_mode))
    for line in [*describe(source.game.document(), roster.patch), *roster.notes]:
        click.echo(line)
    if not roster.patch:
        click.echo(f"{game} already has all that is in {sheet}.")
    else:
        click.echo(f"{game} is unchanged, as this was a dry run." if dry_run else f"Wrote {game}.")
