from datetime import datetime
from pathlib import Path

import click

from hub.app.commands._options import data_option
from hub.storage.backups import Backup, Backups
from hub.storage.rounds import Rounds
from props.errors import PfahlerError


@click.command("restore")
@click.argument("backup", required=False)
@data_option
@click.option("--list", "only_list", is_flag=True, help="Show the backups, and change nothing.")
def command(backup: str | None, data: Path, only_list: bool) -> None:
    """Put back a backup of the current round: the one named, or else the newest that is sound."""
    rounds = Rounds(data)
    backups = Backups(rounds)
    if not backups.newest():
        raise PfahlerError(f"{data} holds no backups. Give the --data that `pfahler hub` was run with.")
    if only_list:
        for each in backups.newest_first():
            click.echo(f"{each.path.stem}: {_describe(each)}")
        return
    with rounds.locked():
        restored, aside = backups.restore(backup)
    click.echo(f"Restored {_describe(restored)}. What happened after that must be entered again.")
    click.echo(f"The files that it replaces are in {aside}.")


def _describe(backup: Backup) -> str:
    made = datetime.fromtimestamp(backup.path.stat().st_mtime)
    return f"round {backup.round} up to line {backup.lines}, as copied on {made:%Y-%m-%d at %H:%M}"
