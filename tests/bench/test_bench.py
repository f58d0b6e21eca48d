"""The benchmarks that need no download still run, and what does not depend on the machine's speed holds."""

import re
import subprocess
import sys

import pytest

from tests.bench.figures import Figure, ms, percentile, within
from tests.parts import ROOT, need

COUNTED = ("SPI transfers", "tag in the field", "A node's memory", "Its growth")
"""Measures that are counted or simulated. Whether a timed target is met is for a quiet machine to say."""


def named_in_the_docs(measure):
    """Whether docs/figures.md has this row. A short run has other numbers in its names."""
    pattern = r"[\d,.]+".join(map(re.escape, re.split(r"[\d,.]*\d", measure)))
    return re.search(
        rf"^\| {pattern} \|", (ROOT / "docs" / "figures.md").read_text(encoding="utf-8"), re.MULTILINE
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["slow_disk", "crowd", "growth", "ship", "puzzles", "reader", "rehearsal", "soak"]
)
def test_a_benchmark_measures_something_and_the_docs_have_its_rows(name):
    need("mosquitto")
    command = [sys.executable, "-m", "tests.bench", "--share=0.01", name]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in result.stdout.splitlines()[4:]]
    assert any(target for _, _, target, _ in rows)
    for measure, figure, target, verdict in rows:
        assert named_in_the_docs(measure), measure
        assert bool(verdict) == bool(target), measure
        if any(words in measure for words in COUNTED):
            assert verdict == "met", f"{measure}: {figure}"
        else:
            assert float(re.search(r"\d[\d.]*", figure)[0]) > 0, f"{measure}: {figure}"


def test_a_figure_says_whether_its_target_is_met():
    assert (
        str(within(3, "A tap", 0.09, 0.04, "one")) == "| A tap | 2.25 × one (90.0 ms) | at most 3 × | met |"
    )
    assert str(within(2, "A tap", 0.09, 0.04, "one")).endswith("| **missed** |")
    assert str(Figure("A tap", ms(0.00125))) == "| A tap | 1.25 ms |  |  |"
    assert [percentile(range(200, 0, -1), share) for share in (0, 0.5, 0.99, 1)] == [1, 101, 199, 200]
