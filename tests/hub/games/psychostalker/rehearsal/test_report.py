import os

import psutil
import pytest

from hub.games.psychostalker.rehearsal import wording
from hub.games.psychostalker.rehearsal.rehearse import outcomes, rehearse
from hub.games.psychostalker.rehearsal.report import Outcome, report
from props.errors import PfahlerError
from props.gamefile import read_game
from tests.docs.pages import text_of
from tests.hubs import EXTENDED

SETUP = read_game(EXTENDED).game
STUCK = Outcome(None, 10_800, None, [], True)


def workers():
    return [
        child
        for child in psutil.Process().children()
        if "hub.games.psychostalker.rehearsal.worker" in child.cmdline()
    ]


def test_the_figures_of_a_few_games():
    won = [Outcome("victims", 60 * minutes, 100, ["hall-1"], False) for minutes in (10, 11, 12, 13, 14, 15)]
    lost = [Outcome("stalker", 60 * minutes, None, ["room-101"] * 3, False) for minutes in (4, 5, 6)]
    found = report(SETUP, 0, [*won, *lost, STUCK])
    # Wilson's intervals for 6, 3 and 1 of 10.
    assert found["wins"]["victims"] == {"games": 6, "share": 0.6, "low": 0.3127, "high": 0.8318}
    assert found["wins"]["stalker"] == {"games": 3, "share": 0.3, "low": 0.1078, "high": 0.6032}
    assert found["stuck"] == found["stranded"] == {"games": 1, "share": 0.1, "low": 0.0179, "high": 0.4042}
    assert found["length_s"] == {"min": 240, "p10": 288, "median": 660, "p90": 852, "max": 900}
    assert [bar["games"] for bar in found["lengths"]] == [0, 0, 2, 1, 0, 2, 2, 2]
    assert [(place["name"], place["share"]) for place in found["deadliest"]] == [
        ("Room 101", 0.6),
        ("First floor hall", 0.4),
    ]


def test_one_long_game_does_not_squeeze_the_others_into_one_bar():
    lengths = [*range(300, 600, 3), 9000]
    bars = report(SETUP, 0, [Outcome("victims", s, None, [], False) for s in lengths])["lengths"]
    assert [bar["games"] for bar in bars] == [0] * 5 + [20] * 5 + [0, 1]
    assert bars[-1] == {"from_s": 660, "to_s": 9060, "games": 1}


def test_a_rehearsal_in_which_nothing_ends_can_still_be_told():
    told = "\n".join(wording.lines(report(SETUP, 0, [STUCK])))
    assert "Nobody: stuck  100%" in told
    assert "Nobody ever got out." in told


def test_the_manual_gives_the_assumptions_as_they_are():
    manual = " ".join(text_of("rehearsal.md").split())
    assert [line for line in report(SETUP, 0, [STUCK])["assumptions"] if line not in manual] == []


@pytest.mark.slow
def test_a_seed_gives_one_report_on_any_number_of_cores():
    on_one = rehearse(SETUP, 41, seed=5, cores=1)
    assert rehearse(SETUP, 41, seed=5, cores=3) == on_one
    assert rehearse(SETUP, 41, seed=6, cores=1)["length_s"] != on_one["length_s"]


def test_gentle_work_has_the_lowest_priority_and_stops_when_it_is_dropped():
    playing = outcomes(SETUP, 100_000, 0, cores=1, gently=True)
    next(playing)
    (worker,) = workers()
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == 19
    playing.close()
    assert not worker.is_running()


def test_a_worker_that_dies_is_reported():
    playing = outcomes(SETUP, 100_000, 0, cores=1)
    next(playing)
    workers()[0].kill()
    with pytest.raises(PfahlerError, match="broke off"):
        list(playing)
