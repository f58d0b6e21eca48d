import json
import sys
from contextlib import closing
from pathlib import Path

import click
from tqdm import tqdm

from hub.app.commands._options import game_argument, json_option
from hub.app.commands.check import ERRORS_FOUND
from hub.demo.rehearsal import rehearsal_of
from hub.rules import new_game
from props.gamefile import read_game

MOST_GAMES = 100_000


@click.command("rehearse")
@game_argument
@click.option("--games", type=click.IntRange(1, MOST_GAMES), default=200, show_default=True, metavar="N")
@click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="For the players' luck.")
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="Use no more than this many.")
@json_option
def command(game: Path, games: int, seed: int, cores: int | None, as_json: bool) -> None:
    """Have simulated players play a game many times, and report how it goes."""
    source = read_game(game)
    setup, rehearsal = source.game, rehearsal_of(source)
    if errors := new_game(setup).check().errors:
        for error in errors:
            click.echo(f"{source.name}: error: {error.message} [{error.code}]", err=True)
        sys.exit(ERRORS_FOUND)
    with closing(rehearsal.play(setup, games, seed, cores)) as playing:
        # Into a log the bar goes seldom, and on a terminal it clears itself away.
        seldom = 0.1 if sys.stderr.isatty() else 10
        played = list(tqdm(playing, "Rehearsing", games, leave=False, unit=" games", mininterval=seldom))
    found = rehearsal.report(setup, seed, played)
    click.echo(json.dumps(found) if as_json else "\n".join(rehearsal.lines(found)))
    sys.exit(0 if rehearsal.passed(found) else ERRORS_FOUND)
