from datetime import datetime
from pathlib import Path

import click

from hub.app.commands._options import data_option
from hub.storage.answered import missing_lines
from hub.storage.backups import Backup, Backups, is_sound
from hub.storage.rounds import Rounds
from props.errors import PfahlerError


@click.command("restore")
@click.argument("backup", required=False)
@data_option
@click.option("--list", "only_list", is_flag=True, help="Show the backups, and change nothing.")
def command(backup: str | None, data: Path, only_list: bool) -> None:
    """Put back a backup of the current round: the one named, or else the most that can be read whole."""
    rounds = Rounds(data)
    backups = Backups(rounds)
    if not (backups.newest() if only_list else backups.last_round()):
        raise PfahlerError(f"{data} holds no backups. Give the --data that `pfahler hub` was run with.")
    if only_list:
        for each in backups.newest_first():
            click.echo(f"{each.path.stem}: {_describe(each)}{'' if is_sound(each) else ' (damaged)'}")
        return
    with rounds.locked():
        restored, had, aside = backups.restore(backup)
    if restored.path == rounds.path(restored.round):
        click.echo(
            f"Restored round {restored.round} up to line {restored.lines}, from what the journal still held."
        )
    else:
        click.echo(f"Restored {_describe(restored)}.")
    if had > restored.lines:
        click.echo(f"It lacks {missing_lines(restored.lines, had)}. Ask whether anyone called for help.")
    click.echo(f"What happened after that must be entered again. The files that it replaces are in {aside}.")


def _describe(backup: Backup) -> str:
    made = datetime.fromtimestamp(backup.path.stat().st_mtime)
    return f"round {backup.round} up to line {backup.lines}, as copied on {made:%Y-%m-%d at %H:%M}"
