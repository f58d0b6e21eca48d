import os
import platform
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import click

from tests.bench.crowd import crowd
from tests.bench.growth import growth
from tests.bench.reader import reader
from tests.bench.rehearsal import rehearsal
from tests.bench.soak import soak
from tests.bench.speed import burst, latency
from tests.mosquitto import Mosquitto
from tests.parts import ROOT, need

MEASURES = {measure.__name__: measure for measure in (latency, crowd, burst, growth, reader, rehearsal, soak)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--share", default=1.0, help="Take only this share of the samples, for a quick look.")
def main(names, share):
    """Measure everything, or only what is named, and print it as a table."""
    broker_version = subprocess.run(
        [need("mosquitto"), "-h"], capture_output=True, text=True
    ).stdout.splitlines()[0]
    print(f"{os.cpu_count()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}; ", end="")
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {broker_version}\n")
    print("| Measure | Result | Target | |\n|---|---|---|---|")
    for name in names or MEASURES:
        # Not under /tmp, which may be memory: a sync has to reach a disk.
        with Mosquitto() as broker, tempfile.TemporaryDirectory(prefix=".bench-", dir=ROOT) as folder:
            for figure in MEASURES[name](broker, Path(folder), lambda count: max(round(count * share), 1)):
                print(figure, flush=True)


if __name__ == "__main__":
    main(prog_name="./dev bench")
