import sys
from pathlib import Path

import click

from hub.machine.launcher import launcher
from hub.storage.atomic_files import write_whole


@click.command("launcher")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where it keeps your games.  [default: Pfahler, in your home folder]",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to put it.  [default: the desktop]",
)
def command(data: Path | None, folder: Path | None) -> None:
    """Put a launcher on the desktop, which opens Pfahler with a double click."""
    from platformdirs import user_desktop_path

    games = (data or Path.home() / "Pfahler").resolve()
    made = launcher([sys.executable, "-P", "-m", "hub", "open", "--data", str(games)])
    path = (folder or user_desktop_path()) / made.name
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, made.content, 0o755)
    click.echo(f"Wrote {path}. It keeps your games in {games}.")
