import json
import sys
from pathlib import Path

import click

from hub.app.commands._options import data_option
from hub.storage.rounds import Rounds


@click.command("export")
@data_option
@click.option("--game", "game_file", is_flag=True, help="Print the game file that the round began with.")
@click.option("--round", "number", type=int, metavar="N", help="A past round, in place of the current one.")
def command(data: Path, game_file: bool, number: int | None) -> None:
    """Print a stored round's inputs, in the form that `pfahler replay` reads. The hub may be running."""
    with Rounds(data).read(number) as journal, journal.reading():
        if game_file:
            sys.stdout.buffer.write(journal.fact("game").encode())
        else:
            sys.stdout.writelines(json.dumps(entry.as_line()) + "\n" for entry in journal.entries())
    sys.stdout.flush()
