"""A node's memory over 200,000 reports."""

import subprocess
import sys
import tempfile

from tests.bench import rivals
from tests.bench.figures import Figure
from tests.parts import ROOT

NOISE_MB = 0.5


def soak(broker, folder, scale):
    reports = scale(200) * 1000
    # The outbox is in memory's file system, or the syncs alone would take an hour.
    with (
        rivals.responder(broker, "bare", folder, stores=False),
        tempfile.TemporaryDirectory(dir="/dev/shm") as data,
    ):
        command = [sys.executable, "-m", "tests.bench.soak_node", str(broker.port), data, str(reports)]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=ROOT).stdout
    first, *_, last = sizes = [int(line) / 1e6 for line in output.split()]
    yield Figure("A node's memory", f"{max(sizes):.1f} MB", "40 MB", max(sizes) <= 40)
    growth = f"Its growth from {reports // 10:,} reports to {reports:,}"
    yield Figure(growth, f"{last - first:+.2f} MB", "none", last - first <= NOISE_MB)
