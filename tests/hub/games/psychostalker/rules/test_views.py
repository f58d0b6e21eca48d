import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.games.psychostalker.rules.offers import offers
from hub.rules.viewer import ForbiddenError
from tests.hub.games.psychostalker.rules.random_play import random_inputs
from tests.hub.games.psychostalker.rules.table import Table, viewer


@pytest.mark.parametrize("who", ["ana", "ben", "sam", "host", "screen"])
def test_nothing_that_others_do_in_secret_shows(extended, who):
    chase = extended
    chase.do("kill", player="ben")
    chase.send("ana", {"do": "scan", "player": "ana", "door": "door-101"}, "doors/door-101")
    before = chase.view(who), offers(chase.game, viewer(who))
    for action, fields in [
        ("attach", {"prop": "key-bronze", "door": "door-101"}),
        ("pass", {"player": "cho", "door": "door-101"}),
        ("take", {"player": "cho", "prop": "artifact"}),
        ("read", {"player": "cho", "prop": "clue-1"}),
        ("scan", {"player": "cho", "door": "door-201"}),
        ("place", {"prop": "ball-1", "at": "room-202"}),
        ("place", {"prop": "key-gold", "at": "room-102"}),
        ("contact", {"door": "door-201", "open": True}),
        ("foul", {"player": "cho", "rule": "running"}),
        ("hint", {"player": "cho", "text": "Look up."}),
    ]:
        assert chase.do(action, **fields).ok
        assert (chase.view(who), offers(chase.game, viewer(who))) == before, action


@pytest.mark.parametrize("who", ["ana", "screen"])
def test_a_victim_and_the_screen_learn_of_no_death_claim_or_retreat(chase, who):
    before = chase.view(who)
    chase.do("kill", player="ben")
    chase.do("claim", blow="kill", player="cho")
    chase.do("hit")
    assert chase.view(who) == before


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_no_view_or_verdict_names_a_prop_that_its_reader_has_not_had_in_hand(seed):
    chase, dice = Table("small-extended.toml"), Random(seed)
    names = {prop: chase.game.what(prop).lower() for prop in chase.game.setup.props}
    for t, sent in random_inputs(chase.game, dice, 60):
        chase.t = t - 1
        who = dice.choice(["sam", "ana", "ben", "host"])
        own = chase.game.people["sam" if who == "host" else who].holds
        try:
            told = chase.send(who, sent, *(f"props/{prop}" for prop in names)).message.lower()
        except ForbiddenError:
            chase.replay.add(t, sent)
        else:
            assert {prop for prop, name in names.items() if name in told} <= {sent.get("prop"), *own}
        for player, person in chase.game.people.items():
            seen = json.dumps(chase.view(player))
            read = {"clue-1"} if f"{player}/clue-1" in chase.game.readings else set()
            assert {prop for prop in names if f'"{prop}"' in seen} == {*person.holds, *read}


def test_a_victim_has_their_holdings_and_clues(chase):
    chase.do("take", player="ana", prop="key-gold")
    chase.do("read", player="ana", prop="clue-1")
    me = chase.view("ana")["me"]
    assert (me["role"], me["carry_ends"]) == ("victim", None)
    assert me["holds"] == [{"id": "key-gold", "name": "the gold key", "kind": "key", "make": "gold"}]
    assert [clue["text"] for clue in me["clues"]] == ["It sleeps among the overdue."]
    assert chase.view("ben")["me"]["clues"] == []


def test_a_door_is_known_as_it_was_last_scanned(chase):
    assert chase.view("ana")["me"]["doors"] == []
    chase.do("scan", player="ana", door="door-101")
    chase.do("unlock", door="door-101")
    assert [(door["locked"], door["make"]) for door in chase.view("ana")["me"]["doors"]] == [(True, "bronze")]
    chase.do("scan", player="ana", door="door-101")
    assert [door["locked"] for door in chase.view("ana")["me"]["doors"]] == [False]


def test_a_zombies_timer_is_an_end_on_the_play_clock(chase):
    chase.do("kill", player="ben")
    chase.do("take", player="ben", prop="ball-1")
    before = chase.view("ben")
    assert before["me"]["carry_ends"] == 122
    chase.t += 500
    chase.do("tick")
    assert chase.view("ben") == before


def test_the_stalker_counts_the_victims_left(chase):
    chase.do("kill", player="ben")
    chase.do("follow", player="cho", door="exit-west")
    assert chase.view("sam")["victims_left"] == chase.view("host")["victims_left"] == 1
    assert chase.view("host")["last_kill"] == {"player": "ben", "name": "Ben", "t": 2}
    assert [(sign["name"], sign["door"]) for sign in chase.view("screen")["signs"]] == [("Cho", "exit-west")]


def test_the_host_sees_the_set_up_and_nobody_else_does():
    table = Table()
    assert [who for who in ("host", "sam", "ana", "screen") if "props" in table.view(who)] == ["host"]
    assert "props" not in table.started().view("host")


def test_the_host_sees_everything_only_after_a_look_and_for_that_pause(chase):
    assert chase.send("host", {"do": "look"}).code == "wrong_phase"
    chase.send("host", {"do": "pause"})
    assert "players" not in chase.view("host")
    chase.send("host", {"do": "look"})
    assert chase.view("host")["players"] == chase.game.state()["players"]
    assert "players" not in chase.view("sam")
    chase.replay.add(chase.t, {"do": "resume"})
    chase.replay.add(chase.t, {"do": "pause"})
    assert "players" not in chase.view("host")


def test_secrets_wait_until_the_result_is_confirmed(extended):
    extended.do("touch")
    assert extended.view("host")["winner"] == "victims"
    for who in ("host", "sam", "ana", "screen"):
        assert not {"winners", "props", "players"} & extended.view(who).keys()
    extended.send("host", {"do": "confirm_result"})
    for who in ("host", "sam", "ana", "screen"):
        assert extended.game.state().items() <= extended.view(who).items()


def test_a_zombie_is_not_told_where_the_keys_are(chase):
    chase.do("kill", player="ben")
    chase.do("take", player="ben", prop="key-bronze")
    verdict = chase.send("ben", {"do": "drop", "player": "ben", "prop": "key-bronze", "at": "room-201"})
    assert verdict.code == "irretrievable"
    assert "silver" not in verdict.message
    assert "silver" in chase.replay.entries[-1].verdict.message


def test_a_roll_call_does_not_wait_for_those_who_went_home_unless_they_call(chase):
    chase.do("quit", player="ben")
    chase.do("quit", player="cho")
    chase.do("help", player="cho")
    assert list(chase.view("host")["roll_call"]) == ["ana", "cho", "sam"]


def test_a_player_who_is_not_in_this_round_sees_only_what_is_open(chase):
    assert chase.view("stranger").keys() - {"safe"} <= chase.view("screen").keys()


def test_the_last_move_is_a_persons_or_a_props(chase):
    chase.do("pass", player="ana", door="door-102")
    chase.do("contact", door="door-102", open=True)
    chase.do("tap", node="door-102", uid="DEADBEEF")
    state = chase.game.state()
    assert (state["last_move"], state["players"]["ana"]["seen"], state["players"]["ben"]["seen"]) == (
        2,
        2,
        None,
    )
    chase.do("unlock", door="door-101")
    assert chase.game.state()["last_move"] == 5
