import re

import pytest

from hub.referee.replay import Replay
from hub.rules import enrolment
from props.gamefile import parse_game
from tests.hubs import SMALL


@pytest.fixture
def bare():
    """The small game with no tags, and enrolling switched on."""
    replay = Replay(parse_game(re.sub(r", tags = \[.*?\]", "", SMALL.read_text()), "bare").game)
    replay.add(0, {"do": "enrolling", "on": True})
    return replay


def tap(replay, uid, node="wand"):
    return replay.add(1, {"do": "tap", "node": node, "uid": uid}).verdict


def test_each_thing_takes_one_tap_in_print_order_and_then_it_stops(bare):
    things = [thing for thing in bare.game.setup.tagged if thing != "artifact"]
    uids = [f"C00000{number:02X}" for number in range(len(things))]
    assert {tap(bare, uid).code for uid in uids} == {"enrolled"}
    assert bare.game.setup.tag_owners == dict(zip(uids, things, strict=True))
    assert tap(bare, "C00000FF").code == "unknown_tag"


def test_a_used_tag_and_a_phone_are_refused_and_the_same_thing_is_asked_for_again(bare):
    first = enrolment.awaited(bare.game)
    tap(bare, "C0000001")
    second = enrolment.awaited(bare.game)
    assert bare.game.setup.name_of(first) in tap(bare, "C0000001").message
    assert tap(bare, "08123456").code == "random_uid"
    assert enrolment.awaited(bare.game) == second != first


def test_undoing_one_enrolment_leaves_the_later_tags_where_they_are(bare):
    first, second = list(bare.game.setup.tagged)[:2]
    tap(bare, "C0000001")
    tap(bare, "C0000002")
    bare.add(2, {"do": "undo", "line": 2})
    assert (bare.game.setup.tag_owners, enrolment.awaited(bare.game)) == ({"C0000002": second}, first)


def test_replacing_a_lost_tag_in_mid_game_steals_no_players_tap():
    night = Replay(parse_game(SMALL.read_text(), "small").game)
    night.add(0, {"do": "start"})
    night.add(0, {"do": "enrolling", "on": True, "thing": "key-bronze", "replace": True})
    taps = [
        ("A0000001", "door-102"),
        ("C0000001", "landing"),
        ("000B1234", "door-101"),
        ("C0000001", "door-101"),
    ]
    assert [tap(night, *each).code for each in taps] == ["passed", "enrolled", "unknown_tag", "unlocked"]
