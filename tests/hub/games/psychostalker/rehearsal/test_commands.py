import json
import os
import signal
import subprocess

import psutil
import pytest
from click.testing import CliRunner

from hub.app.commands import main
from props.gamefile import parse_game
from tests.hub.games.psychostalker.rehearsal.venues import searches_to_get_out
from tests.hubs import EXTENDED, SHIP, SMALL
from tests.parts import PFAHLER, ROOT, until

SAMPLE = ROOT / "hub/games/psychostalker/sample.toml"


def pfahler(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def comments(text):
    return [line[line.index("# ") :] for line in text.splitlines() if "# " in line]


def test_plan_prints_a_game_file_and_nothing_else_with_its_comments(tmp_path):
    result = pfahler("plan", SAMPLE, "--seed", 3, "--depth", 4)
    assert searches_to_get_out(parse_game(result.stdout, "the plan").game) == 4
    assert comments(result.stdout) == comments(SAMPLE.read_text()) != []
    assert result.stderr.startswith("Seed 3, depth 4.")
    assert "  1. The entrance hall: " in result.stderr
    (tmp_path / "tonight.toml").write_text(result.stdout)
    assert pfahler("check", tmp_path / "tonight.toml").exit_code == 0


def test_a_plan_is_the_same_in_every_process():
    command = [*PFAHLER, "plan", SAMPLE, "--seed", "9"]
    runs = [
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": salt}, capture_output=True, check=True)
        for salt in "12"
    ]
    assert (runs[0].stdout, runs[0].stderr) == (runs[1].stdout, runs[1].stderr)


def test_with_no_seed_it_names_the_one_that_it_took():
    first = pfahler("plan", SAMPLE)
    seed = first.stderr.split()[1].rstrip(",")
    assert pfahler("plan", SAMPLE, "--seed", seed).stdout == first.stdout


def test_write_changes_the_file_itself_even_as_windows_saved_it(tmp_path):
    game = tmp_path / "game.toml"
    game.write_bytes(b"\xef\xbb\xbf" + SMALL.read_bytes().replace(b"\n", b"\r\n"))
    result = pfahler("plan", game, "--seed", 1, "--write")
    assert result.stdout.startswith("Seed 1, depth 3.")
    assert game.read_text() == pfahler("plan", SMALL, "--seed", 1).stdout


def test_a_depth_that_cannot_be_had_leaves_the_file_alone(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(SMALL.read_text())
    result = pfahler("plan", game, "--depth", 4, "--write")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{game}: A depth of 4 cannot be had")
    assert game.read_text() == SMALL.read_text()


def test_a_fault_that_no_hiding_mends_is_told_by_both(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(SMALL.read_text().replace("ball-3", "# ball-3"))
    for command in ("plan", "rehearse"):
        result = pfahler(command, game)
        assert result.exit_code == 1
        assert "[too_few_weapons]" in result.stderr


@pytest.mark.parametrize("command", ["plan", "rehearse"])
def test_ship_is_refused_with_the_reason(command):
    result = pfahler(command, SHIP)
    assert result.exit_code == 2
    assert "cannot be" in result.stderr


def test_rehearse_prints_the_same_figures_as_json_and_as_text():
    result = pfahler("rehearse", EXTENDED, "--games", 15, "--json")
    found = json.loads(result.stdout)
    assert "0/15" in result.stderr
    assert sum(side["games"] for side in [*found["wins"].values(), found["stuck"]]) == 15
    text = pfahler("rehearse", EXTENDED, "--games", 15).stdout
    assert "These are simulated players" in text
    assert f"The stalker   {found['wins']['stalker']['share']:5.0%}" in text
    assert "head start" in text


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_rehearsal_that_is_stopped_leaves_no_worker(how):
    command = [*PFAHLER, "rehearse", SMALL, "--games", "100000", "--cores", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:

        def find_workers():
            # Some versions of Python start a resource tracker too.
            return [
                child
                for child in process.children()
                if "hub.games.psychostalker.rehearsal.worker" in child.cmdline()
            ]

        until(lambda: len(find_workers()) == 2, "the workers")
        workers = find_workers()
        until(lambda: all(worker.cpu_times().user > 0.1 for worker in workers), "the workers to begin")
        process.send_signal(how)
        # The workers share this pipe, so it ends only when they do.
        assert "Traceback" not in process.stderr.read()
