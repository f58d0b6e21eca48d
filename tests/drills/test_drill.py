import os
import subprocess
import sys

import pytest

from tests.parts import ROOT, need, need_namespaces


def drill(tmp_path, *flags):
    command = [sys.executable, "-m", "tests.drills", *flags]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=ROOT, env={**os.environ, "TMPDIR": tmp_path}
    )


def one_game(tmp_path, *flags):
    need("mosquitto")
    need_namespaces()
    # How soon the LEDs are right is a figure for a quiet machine, so here they need only get there.
    return drill(tmp_path, "--games=1", "--fuzz=0", "--limit=inf", *flags)


def test_a_game_holds_through_every_fault(tmp_path):
    result = one_game(tmp_path, "--kills=4")
    assert result.returncode == 0, result.stderr
    assert "each in the journal once" in result.stdout


@pytest.mark.parametrize(
    ("without", "fault", "finding"),
    [("deduplication", "repeat_reports", "taps counted twice"), ("outbox", "kill_node", "taps lost")],
)
def test_the_drill_fails_without_a_safeguard(tmp_path, without, fault, finding):
    result = one_game(tmp_path, "--kills=0", f"--fault={fault}", f"--without={without}")
    assert (result.returncode, finding in result.stderr) == (1, True), result.stderr


def test_no_reader_crashes_or_hangs_on_mangled_input(tmp_path):
    result = drill(tmp_path, "--games=0", "--fuzz=500")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("0 crashed or hung") == 4
