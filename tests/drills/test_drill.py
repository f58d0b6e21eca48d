import os
import re
import subprocess
import sys

import pytest

from tests.parts import ROOT, need, need_namespaces


def drill(tmp_path, *flags):
    command = [sys.executable, "-m", "tests.drills", "--simulated=0", *flags]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=ROOT, env={**os.environ, "TMPDIR": tmp_path}
    )


def one_game(tmp_path, *flags):
    need("mosquitto")
    need_namespaces()
    # How soon the LEDs are right is a figure for a quiet machine, so here they need only get there.
    return drill(tmp_path, "--games=1", "--fuzz=0", "--limit=inf", *flags)


@pytest.mark.slow
def test_a_game_holds_through_every_fault(tmp_path):
    result = one_game(tmp_path, "--kills=4")
    assert result.returncode == 0, result.stderr
    assert "each in the journal once" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("without", "fault", "finding"),
    [("deduplication", "repeat_reports", "taps counted twice"), ("outbox", "kill_node", "taps lost")],
)
def test_the_drill_fails_without_a_safeguard(tmp_path, without, fault, finding):
    result = one_game(tmp_path, "--kills=0", f"--fault={fault}", f"--without={without}")
    assert (result.returncode, finding in result.stderr) == (1, True), result.stderr


@pytest.mark.slow
def test_no_reader_crashes_or_hangs_on_mangled_input(tmp_path):
    result = drill(tmp_path, "--games=0", "--fuzz=500")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("0 crashed or hung") == 4


def simulate(tmp_path, faults, *flags):
    need("cc")
    return drill(tmp_path, "--games=0", "--fuzz=0", f"--simulated={faults}", *flags)


@pytest.mark.slow
def test_all_three_games_hold_through_power_cuts_and_other_simulated_faults(tmp_path):
    result = simulate(tmp_path, 500)
    assert result.returncode == 0, result.stderr
    assert int(re.search(r"Seeds 1 to (\d+) hold", result.stdout)[1]) >= 3
    for seen in ("a backup", "a new round", "a start or recovery", "the running copy", "acknowledged alone"):
        assert re.search(f"{seen} × [1-9]", result.stdout), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("without", "start"), [("sync", 1), ("folder-sync", 1), ("node-sync", 4)])
def test_the_simulation_fails_without_a_sync_and_the_seed_replays_exactly(tmp_path, without, start):
    first = simulate(tmp_path, 500, f"--without={without}", f"--seed={start}")
    failed = re.search(r"Seed (\d+).*FAILED.*(answered and lost|had answered|is missing)", first.stderr)
    assert (first.returncode, bool(failed)) == (1, True), first.stderr
    again = simulate(tmp_path, 1, f"--without={without}", f"--seed={failed[1]}")
    assert re.sub(r"/\S+", "", first.stderr) == re.sub(r"/\S+", "", again.stderr)
