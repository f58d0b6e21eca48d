import shutil
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import click

from tests.drills import faults
from tests.drills.disk import enter_own_namespace
from tests.drills.fuzz import fuzz
from tests.drills.night import DrillError, Night
from tests.drills.simulation import SYNCS

FAULTS = {fault.__name__: fault for fault in faults.OTHERS}


def play(night, plan, waits):
    night.dice.shuffle(plan)
    for fault in plan:
        fault(night)
        # Half of the time, the next fault comes before the game has got over this one.
        if night.dice.random() < 0.5 or fault is plan[-1]:
            waits.append((night.settle(), fault.__name__))
    night.finish()


def drill(seeds, plan, without, limit_s):
    waits, taps = [], 0
    for seed in seeds:
        folder = Path(tempfile.mkdtemp(prefix="pfahler-drill-"))
        try:
            with Night(folder, seed, without) as night:
                play(night, list(plan), waits)
        except DrillError as failure:
            sys.exit(f"Game {seed} FAILED: {failure}. Its logs are in {folder}.")
        shutil.rmtree(folder)
        taps += sum(len(door.taps) for door in night.doors)
        print(f"Game {seed} holds.", flush=True)
    done = Counter(fault.__name__.replace("_", " ") for fault in plan for _ in seeds)
    print("Faults:", ", ".join(f"{name} × {count}" for name, count in done.items()))
    print(f"{taps:,} taps, each in the journal once; every export replays to the same verdicts and state.")
    slowest, after = max(waits)
    print(f"All taps in and every LED right, {len(waits)} times: at worst in {slowest:.2f} s ({after}).")
    if slowest > limit_s:
        sys.exit(f"FAILED: that is over {limit_s} s.")


def fuzz_readers(seed, tries):
    for name, accepted, failures in fuzz(seed, tries):
        print(
            f"{name}: {tries:,} mangled inputs, {accepted:,} read, {len(failures)} crashed or hung.",
            flush=True,
        )
        if failures:
            error, content = min(failures, key=lambda failure: len(failure[1]))
            traceback.print_exception(error)
            sys.exit(f"FAILED on {content[:3000]!r}")


@click.command()
@click.option("--games", default=20, show_default=True)
@click.option("--kills", default=10, show_default=True, help="How often the hub is killed in each game.")
@click.option(
    "--fault", "only", multiple=True, type=click.Choice(list(FAULTS)), help="Only these other faults."
)
@click.option("--seed", default=1, show_default=True, help="The first game's.")
@click.option(
    "--without",
    type=click.Choice(["deduplication", "outbox", *SYNCS]),
    help="Take it out: the drill must fail.",
)
@click.option(
    "--limit", default=2.0, show_default=True, help="Seconds in which the LEDs must be right again."
)
@click.option("--fuzz", "tries", default=20_000, show_default=True, help="Mangled inputs for each reader.")
@click.option("--simulated", default=10_000, show_default=True, help="Faults to strike in the simulation.")
def main(games, kills, only, seed, without, limit, tries, simulated):
    """Play games while things break, over real processes and in a simulation, and fuzz the readers."""
    if games:
        enter_own_namespace()
        plan = [faults.kill_hub] * kills + [FAULTS[name] for name in only or FAULTS]
        drill(range(seed, seed + games), plan, without, limit)
    if simulated:
        flags = [
            f"--faults={simulated}",
            f"--seed={seed}",
            *([f"--without={without}"] if without in SYNCS else []),
        ]
        if failed := subprocess.run([sys.executable, "-m", "tests.drills.simulation", *flags]).returncode:
            sys.exit(failed)
    if tries:
        fuzz_readers(seed, tries)


if __name__ == "__main__":
    main(prog_name="./dev drill")
