import json

import pytest

from hub.rules.lights import light, relit
from hub.rules.viewer import SCREEN, ForbiddenError, Viewer
from tests.hub.games.puzzles.rooms import Round, idols

TEAM = Viewer("player", "team")


def permit(play, **given):
    return play.game.permit(TEAM, given, frozenset())


def test_a_view_is_the_same_whatever_the_secrets_are():
    other = idols(
        screen={"won": "Another ending"},
        puzzles={
            "idols": {"hints": ["Look at the ceiling.", "Another"], "put": {"north": "coin-1"}},
            "chant": {"name": "Another", "steps": [{"node": "urn"}], "clue": "Another"},
            "word": {"answers": ["another"], "hints": []},
        },
    )
    plays = [Round().solve("idols"), Round(other).solve("idols")]
    for play in plays:
        play.do("next_hint", puzzle="idols")
    for viewer in (TEAM, SCREEN):
        one, two = (json.dumps(play.game.view(viewer)) for play in plays)
        assert one == two
        assert "Look at the ceiling." in one


def test_a_phone_hears_of_a_code_only_while_it_is_open():
    play = Round().solve()
    assert play.game.view(TEAM)["codes"] == []
    assert [code["name"] for code in play.solve("idols").game.view(TEAM)["codes"]] == ["Her true name"]
    assert play.solve("word").game.view(TEAM)["codes"] == []


@pytest.mark.parametrize("do", ["solve", "next_hint", "add_time", "tap", "holding", "start", "undo", "team"])
def test_a_player_may_not(do):
    with pytest.raises(ForbiddenError):
        permit(Round(), do=do)


def test_five_wrong_answers_a_minute_are_all_that_players_get():
    play = Round().solve("idols")
    for _ in range(5):
        permit(play, do="answer", puzzle="Word", text="no")
        assert play.do("answer", puzzle="word", text="no").code == "wrong"
    with pytest.raises(ForbiddenError, match="again in 56 s"):
        permit(play, do="answer", puzzle="word", text="1886")
    play.do("tick", wait=56)
    assert permit(play, do="answer", puzzle="word", text="1886")


def test_hints_on_request_come_by_themselves_but_not_twice_at_once():
    play = Round(idols(hints_on_request=True)).solve()
    assert play.do("ask_hint").detail == {"text": "Look at the ceiling."}
    assert play.do("ask_hint").code == "asked"
    assert play.do("ask_hint", wait=30).detail == {"text": "The sun stands alone."}
    assert play.do("ask_hint", wait=30).code == "asked"


def test_a_dismissed_wish_can_be_made_again():
    play = Round().solve()
    play.do("ask_hint")
    play.do("dismiss", alert=play.game.state()["alerts"][0]["id"])
    assert not play.game.view(TEAM)["asking"]
    play.do("ask_hint")
    assert len(play.game.state()["alerts"]) == 1


def test_a_prop_put_on_a_pedestal_is_not_answered_in_red():
    play = Round().solve()
    assert play.do("tap", node="north", tag="sun").signal == "read"
    assert play.do("tap", node="altar", tag="sun").signal is None


def test_a_pedestal_that_also_collects_is_red_only_once_its_props_are_placed():
    play = Round(idols(puzzles={"offering": {"node": "north"}})).solve()
    verdict = play.do("tap", node="north", tag="sun")
    assert (verdict.code, verdict.signal) == ("wrong", "read")
    play.do("solve", puzzle="idols")
    assert play.do("tap", node="north", tag="sun").signal is None


def test_a_finished_round_has_no_roll_call_unless_somebody_calls_for_help():
    play = Round().solve("idols", "chant", "lid", "word")
    assert (play.game.state()["roll_call"], play.game.state()["roll_absent"]) == (None, {})
    assert play.game.view(TEAM)["safe"] is None
    play.do("help", player="team")
    assert play.game.state()["roll_call"] == {"team": False}


def test_solving_relights_its_own_nodes_and_its_relays():
    play = Round().solve("idols")
    assert relit(play.game, play.game.trail) == {"north", "south", "altar"}
    assert [light(play.game, node) for node in ("north", "altar")] == ["unlocked", "ready"]
    relays = {node for node in play.game.setup.nodes if play.game.node_fields(node)["relay"]}
    assert relays == {"altar", "chest"}


def test_timers_are_due_at_the_limit_and_at_a_chants_gap():
    play = Round(idols(overtime=True)).solve("idols")
    assert play.game.deadline() == 3601
    play.do("tap", node="altar", tag="sun")
    assert play.game.deadline() == play.game.t + 10
    play.do("tick", wait=4000)
    assert play.game.deadline() is None
    play.do("add_time", seconds=1000)
    assert play.game.deadline() == 4601


def test_the_reset_list_ticks_itself_off():
    play = Round()

    def done():
        return {task["text"]: task["done"] for task in play.game.state()["reset"]}

    assert done()["Take the sun idol off the north pedestal"] is None
    play.do("holding", node="north", tags=["sun"])
    play.do("holding", node="south", tags=["coin-1"])
    play.do("contact", node="chest", open=True)
    assert done()["Take the sun idol off the north pedestal"] is False
    assert done()["Take the moon idol off the south pedestal"] is True
    assert done()["Close the chest, or open the urn"] is None
    play.do("contact", node="urn", open=False)
    assert done()["Close the chest, or open the urn"] is False
    play.do("contact", node="chest", open=False)
    play.do("reset", task="puzzles/word", done=True)
    assert done()["Close the chest, or open the urn"] is True
    assert done()["Put the diary back under the altar cloth"] is True
