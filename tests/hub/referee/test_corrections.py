import pytest

from hub.referee.transaction import Arrival
from hub.rules.game import Game
from tests.cases import GAMES, each_case
from tests.hub.referee.test_live import assert_all_agree, codes
from tests.hubs import SMALL, DeskHub


@each_case(GAMES / "corrections.cases")
def test_a_replay(case):
    case.check()


@each_case(GAMES / "corrections.cases")
def test_a_hub_that_restarts_after_each_line(case, tmp_path):
    kernel = None
    for given in case.inputs():
        with DeskHub(SMALL, tmp_path, kernel) as hub:
            kernel = hub.kernel
            hub.wait(10)
            hub.referee.decide([Arrival(given.pop("t"), given, "gm")])
    with DeskHub(SMALL, tmp_path, kernel) as hub:
        assert codes(hub) == [step.rpartition("-> ")[2].lstrip("!") for step in case.steps]
        assert_all_agree(hub, SMALL)


def test_a_preview_says_that_the_result_stands(tmp_path):
    with DeskHub(SMALL, tmp_path) as hub:
        for action in ("start", "end", "confirm_result"):
            hub.do(action)
        assert [(p.verdict.code, len(p.overturned)) for p in map(hub.referee.preview, (2, 3))] == [
            ("result_stands", 0),
            ("undone", 1),
        ]


def test_a_game_that_format_1_started_by_an_undo_stays_started(tmp_path):
    with pytest.MonkeyPatch.context() as format_1, DeskHub(SMALL, tmp_path) as hub:
        format_1.setattr(Game, "stay_refused", ())
        hub.do("hint", text="Before all")
        hub.do("place", prop="key-bronze", at="room-101")
        hub.do("start")
        hub.do("undo", line=2)
    with DeskHub(SMALL, tmp_path, hub.kernel) as hub:
        hub.do("undo", line=1)
        assert (codes(hub)[2], hub.referee.game.phase) == ("started", "running")


def test_an_edit_is_told_by_the_things_that_it_changes(tmp_path):
    players = {"ana": {"name": "Anna"}, "dee": {"role": "victim"}}
    with DeskHub(SMALL, tmp_path) as hub:
        told = hub.do(
            "edit", patch={"title": "New", "players": players, "props": dict.fromkeys(["ball-1", "ball-2"])}
        )
    assert told.message == "The set-up is changed: the title, Anna, Dee (added), ball 1 (removed) and 1 more."
