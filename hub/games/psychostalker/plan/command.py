"""`pfahler plan`: a fresh set-up for a chase."""

import secrets
import stat
import sys
from pathlib import Path

import click

from hub.games.psychostalker.plan import USUAL_DEPTH, make_plan
from hub.games.psychostalker.plan.hiding import hiding_list
from hub.games.psychostalker.rehearsal.chase_file import chase_in
from hub.rules import new_game
from hub.storage.atomic_files import write_whole
from props.errors import PfahlerError
from props.gamefile import parse_game, read_game
from props.gamefile.edits import rewrite

SEEDS = 100_000
ERRORS_FOUND = 1


@click.command("plan")
@click.argument("game", type=click.Path(path_type=Path))
@click.option(
    "--seed", type=int, metavar="N", help="The same seed gives the same plan.  [default: a new one]"
)
@click.option(
    "--depth",
    type=int,
    metavar="N",
    help=f"How many keys must be found one after another.  [default: {USUAL_DEPTH}, or as near as can be]",
)
@click.option("--move-artifact", is_flag=True, help="Move it even though written clues lead to it.")
@click.option("--write", is_flag=True, help="Change GAME itself, and print only the hiding list.")
def command(game: Path, seed: int | None, depth: int | None, move_artifact: bool, write: bool) -> None:
    """Print the game file with a fresh set-up that can be solved.

    The hiding list goes to standard error, so that this works: pfahler plan game.toml > tonight.toml
    """
    source = read_game(game)
    setup = chase_in(source, "planned")
    try:
        plan = make_plan(setup, secrets.randbelow(SEEDS) if seed is None else seed, depth, move_artifact)
    except PfahlerError as trouble:
        raise PfahlerError(*(f"{source.name}: {problem}" for problem in trouble.problems)) from None
    planned = parse_game(rewrite(source.text, plan.patch), source.name)
    if write:
        write_whole(game.resolve(), planned.text.encode(), stat.S_IMODE(game.stat().st_mode))
    else:
        # As bytes, because a game file is UTF-8 whatever the terminal is.
        click.echo(planned.text.encode(), nl=False)
    heading = f"Seed {plan.seed}, depth {plan.depth}. The keys to find: {', then '.join(plan.chain)}."
    click.echo("\n".join([heading, *hiding_list(setup, plan.spots).lines(), *plan.notes]), err=not write)
    errors = new_game(planned.game).check().errors
    for error in errors:
        click.echo(f"{source.name}: error: {error.message} [{error.code}]", err=True)
    sys.exit(ERRORS_FOUND if errors else 0)
