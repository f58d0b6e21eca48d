import os
import platform
import sqlite3
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import click

from tests.bench.crowd import crowd
from tests.bench.growth import growth
from tests.bench.links import links
from tests.bench.plumbing import plumbing
from tests.bench.puzzles import puzzles
from tests.bench.reader import reader
from tests.bench.rehearsal import rehearsal
from tests.bench.release import release
from tests.bench.rivals import compile_as_installed
from tests.bench.ship import ship
from tests.bench.slow_disk import slow_disk
from tests.bench.soak import soak
from tests.bench.speed import burst, latency
from tests.mosquitto import Mosquitto
from tests.parts import ROOT, need

MEASURES = {
    measure.__name__: measure
    for measure in (
        latency,
        slow_disk,
        crowd,
        burst,
        growth,
        ship,
        puzzles,
        reader,
        rehearsal,
        plumbing,
        links,
        soak,
    )
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--share", default=1.0, help="Take only this share of the samples, for a quick look.")
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Compare this hub with the one in another checkout, such as the last release.",
)
def main(names, share, against):
    """Measure everything, or only what is named, and print it as a table."""
    broker_version = subprocess.run(
        [need("mosquitto"), "-h"], capture_output=True, text=True
    ).stdout.splitlines()[0]
    print(f"{os.cpu_count()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}; ", end="")
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {broker_version}\n")
    print("| Measure | Result | Target | |\n|---|---|---|---|")
    for checkout in filter(None, (ROOT, against)):
        compile_as_installed(checkout)
    measures = [MEASURES[name] for name in names or (() if against else MEASURES)]
    for measure in measures + ([partial(release, checkout=against)] if against else []):
        # Not under /tmp, which may be memory: a sync has to reach a disk.
        with Mosquitto() as broker, tempfile.TemporaryDirectory(prefix=".bench-", dir=ROOT) as folder:
            for figure in measure(broker, Path(folder), lambda count: max(round(count * share), 1)):
                print(figure, flush=True)


if __name__ == "__main__":
    main(prog_name="./dev bench")
