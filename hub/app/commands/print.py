import shlex
from pathlib import Path
from typing import Any

import click

from hub.app.commands._options import data_option, game_argument
from hub.last_print import last_print, remember_print
from hub.rules.game import Game
from hub.settings import HTTP_PORT
from hub.storage.atomic_files import write_whole
from hub.storage.history import reopen
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore
from props.discovery import lan_address
from props.errors import PfahlerError
from props.gamefile import GameFile, Source, read_game, validate
from props.gamefile.edits import diff, merge


@click.command()
@game_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.pdf",
    help="Where to write the PDF.",
)
@data_option
@click.option(
    "--url",
    metavar="URL",
    help=f"The hub's address, as phones reach it.  [default: this machine, port {HTTP_PORT}]",
)
@click.option(
    "--paper", type=click.Choice(["letter", "a4"], case_sensitive=False), default="letter", show_default=True
)
@click.option(
    "--only", multiple=True, metavar="WHAT", help="Just these kinds or ids, such as badges,key-gold."
)
def command(game: Path, output: Path, data: Path, url: str | None, paper: str, only: tuple[str, ...]) -> None:
    """Make the paper props: cards, labels, badges and briefings, each with its QR code."""
    # `pfahler --help` loads every command, and has no need of reportlab.
    from hub.printing import print_game

    source = read_game(game)
    _refuse_to_spoil(output)
    address = url or f"http://{lan_address() or 'localhost'}:{HTTP_PORT}"
    printout = print_game(_as_played(source, data), SecretStore(data).secrets, address, paper, only)
    write_whole(output, printout.pdf)
    if (last := last_print(data)) and last.url != printout.url:
        click.echo(
            f"Warning: the last PDF led to {last.url}. To match its cards, name that with --url.", err=True
        )
    remember_print(data, printout.url, paper)
    for warning in printout.warnings:
        click.echo(f"Warning: {warning}", err=True)
    pages = f"{printout.pages} page{'s' * (printout.pages > 1)}"
    click.echo(f"Wrote {output}: {pages} of {paper.capitalize()}. Print it on one side, at its actual size.")
    click.echo(f"The codes lead to {printout.url}" + ("" if url else " (this machine; --url names another)"))
    click.echo(f"They work on a hub that is run with: --host 0.0.0.0 --data {shlex.quote(str(data))}")


def _as_played(source: Source, data: Path) -> GameFile:
    """The file's game with what the dashboard has changed in the stored one, such as who has joined."""
    rounds = Rounds(data)
    if not rounds.current():
        return source.game
    try:
        with rounds.read() as journal:
            played, last_read = reopen(journal), journal.fact("source") or {}
        stored, written = played.setup.document(), source.game.document()
        game = validate(merge(stored, diff(last_read.get("document", stored), written)), source.name)
    except PfahlerError:
        click.echo(
            f"Warning: the game stored in {data} does not go with this file, and is left out.", err=True
        )
        return source.game
    if game.document() != written:
        click.echo(
            f"The cards follow the game stored in {data}, where it has changed since the file was read."
        )
    return _with_what_play_made(game, played)


def _with_what_play_made(game: GameFile, played: Game[Any]) -> GameFile:
    """Add the things that have cards but that no file lists, such as receipts."""
    on_paper = played.on_paper()
    keys = {key: getattr(game, key) for key in type(game).model_fields}
    for section in game.SECTIONS:
        listed = getattr(played.setup, section)
        made = {key: thing for key, thing in getattr(on_paper, section).items() if key not in listed}
        keys[section] = {**keys[section], **made}
    return game if on_paper is played.setup else type(game).model_construct(**keys)


def _refuse_to_spoil(output: Path) -> None:
    if not output.parent.is_dir():
        raise PfahlerError(f"{output}: there is no folder {output.parent}. Make it, or name another.")
    if output.is_file():
        with output.open("rb") as file:
            if file.read(4) in (b"%PDF", b""):
                return
    if output.exists():
        raise PfahlerError(
            f"{output} is not a PDF, so it was left as it is. Name another file, such as props.pdf."
        )
