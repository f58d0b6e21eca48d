"""What a click on a player, a door or a prop offers."""

import pytest

from tests.hub.web.pages.reading import inputs, words

PAGES = ["players/ana", "players/ben", "players/cho", "players/sam", "doors/exit-east", "props/ball-1"]


@pytest.mark.parametrize(("last", "reason"), [("pause", "after Resume"), ("end", "undo a line")])
def test_what_the_phase_forbids_is_explained_and_not_offered(desk, last, reason):
    desk.do("start")
    desk.do("kill", player="ben")
    desk.do("claim", blow="kill", player="ana")
    desk.do("unlock", door="exit-east")
    desk.do("pass", player="cho", door="exit-east")
    desk.do(last)
    master, offered = desk.client(), []
    for page in PAGES:
        response = master.get(f"/correct/{page}")
        assert reason in words(response)
        offered += inputs(response)
    offered += [
        given for who in ("gm", "ana") for given in inputs(desk.client(who).get("/")) if "claim" in given
    ]
    for given in offered:
        # Blinking is no input, and a foul's form is filled in by hand.
        if given.get("do") not in (None, "foul"):
            assert desk.referee.snapshot().would(given).code not in (
                "not_running",
                "wrong_phase",
                "out_of_play",
            ), given


def test_a_call_for_help_that_is_over_no_longer_reads_as_an_alarm(desk):
    desk.do("help", player="ana")
    assert "All clear, after" not in words(desk.client().get("/"))
    desk.do("all_clear")
    assert "All clear, after: “Ana calls for help." in words(desk.client().get("/"))
