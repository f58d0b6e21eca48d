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
def test_nothing_that_others_do_in_secret_shows(long_night, who):
    night = long_night
    night.do("kill", player="ben")
    night.send("ana", {"do": "scan", "player": "ana", "door": "door-101"}, "doors/door-101")
    before = night.view(who), offers(night.game, viewer(who))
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
        assert night.do(action, **fields).ok
        assert (night.view(who), offers(night.game, viewer(who))) == before, action


@pytest.mark.parametrize("who", ["ana", "screen"])
def test_a_victim_and_the_screen_learn_of_no_death_claim_or_retreat(night, who):
    before = night.view(who)
    night.do("kill", player="ben")
    night.do("claim", blow="kill", player="cho")
    night.do("hit")
    assert night.view(who) == before


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_no_view_or_verdict_names_a_prop_that_its_reader_has_not_had_in_hand(seed):
    night, dice = Table("small-extended.toml"), Random(seed)
    names = {prop: night.game.what(prop).lower() for prop in night.game.setup.props}
    for t, sent in random_inputs(night.game, dice, 60):
        night.t = t - 1
        who = dice.choice(["sam", "ana", "ben", "host"])
        own = night.game.people["sam" if who == "host" else who].holds
        try:
            told = night.send(who, sent, *(f"props/{prop}" for prop in names)).message.lower()
        except ForbiddenError:
            night.replay.add(t, sent)
        else:
            assert {prop for prop, name in names.items() if name in told} <= {sent.get("prop"), *own}
        for player, person in night.game.people.items():
            seen = json.dumps(night.view(player))
            read = {"clue-1"} if f"{player}/clue-1" in night.game.readings else set()
            assert {prop for prop in names if f'"{prop}"' in seen} == {*person.holds, *read}


def test_a_victim_has_their_holdings_and_clues(night):
    night.do("take", player="ana", prop="key-gold")
    night.do("read", player="ana", prop="clue-1")
    me = night.view("ana")["me"]
    assert (me["role"], me["carry_ends"]) == ("victim", None)
    assert me["holds"] == [{"id": "key-gold", "name": "the gold key", "kind": "key", "make": "gold"}]
    assert [clue["text"] for clue in me["clues"]] == ["It sleeps among the overdue."]
    assert night.view("ben")["me"]["clues"] == []


def test_a_door_is_known_as_it_was_last_scanned(night):
    assert night.view("ana")["me"]["doors"] == []
    night.do("scan", player="ana", door="door-101")
    night.do("unlock", door="door-101")
    assert [(door["locked"], door["make"]) for door in night.view("ana")["me"]["doors"]] == [(True, "bronze")]
    night.do("scan", player="ana", door="door-101")
    assert [door["locked"] for door in night.view("ana")["me"]["doors"]] == [False]


def test_a_zombies_timer_is_an_end_on_the_play_clock(night):
    night.do("kill", player="ben")
    night.do("take", player="ben", prop="ball-1")
    before = night.view("ben")
    assert before["me"]["carry_ends"] == 122
    night.t += 500
    night.do("tick")
    assert night.view("ben") == before


def test_the_stalker_counts_the_victims_left(night):
    night.do("kill", player="ben")
    night.do("follow", player="cho", door="exit-west")
    assert night.view("sam")["victims_left"] == night.view("host")["victims_left"] == 1
    assert night.view("host")["last_kill"] == {"player": "ben", "name": "Ben", "t": 2}
    assert [(sign["name"], sign["door"]) for sign in night.view("screen")["signs"]] == [("Cho", "exit-west")]


def test_the_host_sees_the_set_up_and_nobody_else_does():
    table = Table()
    assert [who for who in ("host", "sam", "ana", "screen") if "props" in table.view(who)] == ["host"]
    assert "props" not in table.started().view("host")


def test_the_host_sees_everything_only_after_a_look_and_for_that_pause(night):
    assert night.send("host", {"do": "look"}).code == "wrong_phase"
    night.send("host", {"do": "pause"})
    assert "players" not in night.view("host")
    night.send("host", {"do": "look"})
    assert night.view("host")["players"] == night.game.state()["players"]
    assert "players" not in night.view("sam")
    night.replay.add(night.t, {"do": "resume"})
    night.replay.add(night.t, {"do": "pause"})
    assert "players" not in night.view("host")


def test_secrets_wait_until_the_result_is_confirmed(long_night):
    long_night.do("touch")
    assert long_night.view("host")["winner"] == "victims"
    for who in ("host", "sam", "ana", "screen"):
        assert not {"winners", "props", "players"} & long_night.view(who).keys()
    long_night.send("host", {"do": "confirm_result"})
    for who in ("host", "sam", "ana", "screen"):
        assert long_night.game.state().items() <= long_night.view(who).items()


def test_a_zombie_is_not_told_where_the_keys_are(night):
    night.do("kill", player="ben")
    night.do("take", player="ben", prop="key-bronze")
    verdict = night.send("ben", {"do": "drop", "player": "ben", "prop": "key-bronze", "at": "room-201"})
    assert verdict.code == "irretrievable"
    assert "silver" not in verdict.message
    assert "silver" in night.replay.entries[-1].verdict.message


def test_a_roll_call_does_not_wait_for_those_who_went_home_unless_they_call(night):
    night.do("quit", player="ben")
    night.do("quit", player="cho")
    night.do("help", player="cho")
    assert list(night.view("host")["roll_call"]) == ["ana", "cho", "sam"]


def test_a_player_who_is_not_in_this_round_sees_only_what_is_open(night):
    assert night.view("stranger").keys() - {"safe"} <= night.view("screen").keys()


def test_the_last_move_is_a_persons_or_a_props(night):
    night.do("pass", player="ana", door="door-102")
    night.do("contact", door="door-102", open=True)
    night.do("tap", node="door-102", uid="DEADBEEF")
    state = night.game.state()
    assert (state["last_move"], state["players"]["ana"]["seen"], state["players"]["ben"]["seen"]) == (
        2,
        2,
        None,
    )
    night.do("unlock", door="door-101")
    assert night.game.state()["last_move"] == 5
