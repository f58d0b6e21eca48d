"""python -m tests.drills.simulation: seeded evenings of each game in turn, until enough has broken."""

import hashlib
import logging
import os
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import click

from hub.app import maintenance
from hub.rules.spec import spec_of
from hub.storage import history, writer
from nodes.outbox import Outbox
from props.errors import PfahlerError
from props.gamefile import read_game
from tests.drills.simulation import SYNCS
from tests.drills.simulation.checks import BrokenPromiseError
from tests.drills.simulation.world import World
from tests.drills.syncs import preloading
from tests.hubs import EXTENDED, SHIP

FAULTS_AN_EVENING = 12


def is_swept(seed):
    """Whether every sync gets a power cut: in one evening of each game, of every five."""
    return (seed - 1) % 15 < 3


def play(seed, source, without):
    with (
        tempfile.TemporaryDirectory() as folder,
        World(Path(folder).resolve(), source, seed, is_swept(seed)) as world,
    ):
        world.hub.disk.syncs_folders = without != "folder-sync"
        try:
            world.play(FAULTS_AN_EVENING)
        except (BrokenPromiseError, PfahlerError) as error:
            sys.exit(f"Seed {seed} ({source.game.rules}) FAILED at {world.now:.1f} s: {error}")
    return world


def listed(counts):
    return ", ".join(f"{name} × {count:,}" for name, count in counts.most_common())


@click.command()
@click.option("--faults", default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True, help="The first evening's.")
@click.option("--without", type=click.Choice(SYNCS), help="Take it out: the drill must fail.")
def main(faults, seed, without):
    """Play seeded evenings through power cuts and other faults. To replay one, give its seed."""
    logging.disable(logging.ERROR)
    if without == "sync":
        writer.FOR_WRITING += "; PRAGMA synchronous = NORMAL"
    if without == "node-sync":
        Outbox.secure = lambda *_: None
    history.SNAPSHOT_EVERY, history.LEFT_OUT, maintenance.BACKUP_S = 5, 3, 15.0  # An evening here is short.
    history.parse_game = cache(history.parse_game)  # Reading the game file is most of a start's work.
    games = [read_game(EXTENDED), read_game(SHIP), spec_of("puzzles").read_sample()]
    struck, swept, seen, first, digest = Counter(), Counter(), Counter(), seed, hashlib.sha256()
    while struck.total() + swept.total() < faults:
        world = play(seed, games[seed % len(games)], without)
        struck, swept, seed = struck + world.faults, swept + world.swept, seed + 1
        if seed % 15 == 1:
            print(f"{struck.total() + swept.total():,} faults so far.", flush=True)
        seen.update(world.tally())
        digest.update(repr((world.faults, world.swept, world.answered, world.acknowledged)).encode())
    print(f"{struck.total():,} faults in play: {listed(struck)}.")
    print(f"{swept.total():,} power cuts, one at each sync in turn: {listed(swept)}.")
    print(f"Seen: {listed(seen)}.")
    print(f"Seeds {first} to {seed - 1} hold. The same seeds give the same run: {digest.hexdigest()[:12]}.")


if __name__ == "__main__":
    if "syncs.so" in os.environ.get("LD_PRELOAD", ""):
        main(prog_name="python -m tests.drills.simulation")
    with tempfile.TemporaryDirectory() as built:
        # A set's order depends on the hash seed, and a seed must replay exactly.
        environment = os.environ | preloading(Path(built)) | {"PYTHONHASHSEED": "0"}
        command = [sys.executable, "-m", "tests.drills.simulation", *sys.argv[1:]]
        sys.exit(os.spawnve(os.P_WAIT, sys.executable, command, environment))
