"""`pfahler plan`: a fresh set-up for a chase."""

import secrets
import stat
import sys
from contextlib import closing, suppress
from pathlib import Path

import click
from tqdm import tqdm

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.plan import USUAL_DEPTH, make_plan
from hub.games.psychostalker.plan.fair import Fair, describe, search
from hub.games.psychostalker.plan.hiding import hiding_list
from hub.games.psychostalker.rehearsal.chase_file import chase_in
from hub.rules import new_game
from hub.storage.atomic_files import write_whole
from props.errors import PfahlerError, quoted
from props.gamefile import parse_game, read_game
from props.gamefile.edits import rewrite

SEEDS = 100_000
ERRORS_FOUND = 1
EVEN = 0.5


class _Plan(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let GAME follow a bare `--fair`, where click would take it for the SHARE."""
        if "--fair" in args:
            at = args.index("--fair")
            if at + 1 < len(args) and (
                args[at + 1].lower().endswith(".toml") or Path(args[at + 1]).is_file()
            ):
                args = [*args[:at], f"--fair={EVEN}", *args[at + 1 :]]
        return super().parse_args(ctx, args)


def _share(_ctx: click.Context, _option: click.Parameter, typed: str | None) -> float | None:
    if typed is None:
        return None
    with suppress(ValueError):
        share = float(typed.removesuffix("%").replace(",", ".")) / (100 if typed.endswith("%") else 1)
        if 0 <= share <= 1:
            return share
    raise click.BadParameter(f"{quoted(typed)} is no share. Give one from 0 to 1, such as 0.6, or 60%.")


def _find_fair(
    setup: Chase, share: float, seed: int, depth: int | None, move: bool, cores: int | None
) -> Fair:
    # Into a log the bar goes seldom, and on a terminal it clears itself away.
    seldom = 0.1 if sys.stderr.isatty() else 10
    shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    steps = search(setup, share, seed, depth=depth, move_wand=move, cores=cores)
    with (
        closing(steps),
        tqdm(desc="Searching", total=1, leave=False, mininterval=seldom, bar_format=shape) as bar,
    ):
        while not isinstance(step := next(steps), Fair):
            bar.update(step - bar.n)
    return step


@click.command("plan", cls=_Plan)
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
@click.option(
    "--move-artifact", "move_wand", is_flag=True, help="Move the wand, even though written clues lead to it."
)
@click.option(
    "--fair",
    is_flag=False,
    flag_value=str(EVEN),
    callback=_share,
    metavar="[SHARE]",
    help=f"Also choose the stalkers and the head start, so that the victims win SHARE.  [SHARE: {EVEN}]",
)
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="With --fair, use no more than this.")
@click.option("--write", is_flag=True, help="Change GAME itself, and print only the hiding list.")
def command(
    game: Path,
    seed: int | None,
    depth: int | None,
    move_wand: bool,
    fair: float | None,
    cores: int | None,
    write: bool,
) -> None:
    """Print the game file with a fresh set-up that can be solved.

    The hiding list goes to standard error, so that this works: pfahler plan game.toml > tonight.toml
    """
    source = read_game(game)
    setup = chase_in(source, "planned")
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    try:
        found = None if fair is None else _find_fair(setup, fair, seed, depth, move_wand, cores)
        plan = found.plan if found else make_plan(setup, seed, depth, move_wand)
    except PfahlerError as error:
        raise PfahlerError(*(f"{source.name}: {problem}" for problem in error.problems)) from None
    planned = parse_game(rewrite(source.text, (found or plan).patch), source.name)
    if write:
        write_whole(game.resolve(), planned.text.encode(), stat.S_IMODE(game.stat().st_mode))
    else:
        # As bytes, because a game file is UTF-8 whatever the terminal is.
        click.echo(planned.text.encode(), nl=False)
    heading = f"Seed {plan.seed}, depth {plan.depth}. The keys to find: {', then '.join(plan.chain)}."
    errands = hiding_list(chase_in(planned, "planned"), plan.spots).lines()
    click.echo(
        "\n".join([heading, *errands, *plan.notes, *(describe(found) if found else ())]), err=not write
    )
    errors = new_game(planned.game).check().errors
    for fault in errors:
        click.echo(f"{source.name}: error: {fault.message} [{fault.code}]", err=True)
    sys.exit(ERRORS_FOUND if errors else 0)
