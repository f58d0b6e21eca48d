import pytest

from props.errors import InvalidInputError
from tests.hub.games.psychostalker.rules.table import Table


@pytest.mark.parametrize(
    ("action", "fields", "advice"),
    [
        ("attach", {"prop": "ball-1", "door": "door-101"}, '"ball-1" is no key'),
        ("attach", {"prop": "key-gold", "door": "door-110"}, "Did you mean"),
        ("read", {"player": "ana", "prop": "key-gold"}, "is no clue"),
        ("hit", {"prop": "artifact"}, "is no weapon"),
        ("pass", {"player": "ana", "door": "door-101", "side": "left"}, "'near' or 'far'"),
        ("drop", {"player": "ana", "prop": "ball-1"}, "exactly one"),
        ("drop", {"player": "ana", "prop": "lock-east", "at": "quad", "on": "door-102"}, "exactly one"),
        ("drop", {"player": "ana", "prop": "key-gold", "on": "exit-east"}, "only a lock"),
        ("place", {"prop": "ball-1", "on": "door-102"}, "only a lock or a key"),
        ("place", {"prop": "sign-ana", "at": "hall-1"}, "exit sign"),
        ("tap", {"node": "wand"}, "exactly one"),
        ("tap", {"node": "wand", "tag": "dee"}, "no player or prop"),
        ("claim", {"blow": "kill", "player": "ana", "prop": "ball-1"}, "names no prop"),
        ("claim", {"blow": "touch", "player": "ana", "at": "quad"}, "names no place"),
        ("join", {"player": "key-gold"}, "has this id too"),
        ("edit", {"patch": {"players": {"sam": {"role": "victim"}}}}, "cannot change"),
    ],
)
def test_an_input_that_makes_no_sense_says_why_and_leaves_no_line(chase, action, fields, advice):
    with pytest.raises(InvalidInputError, match=advice):
        chase.do(action, **fields)
    assert len(chase.replay.entries) == 1


def test_the_stalker_can_change_before_the_start():
    table = Table()
    table.do("edit", patch={"players": {"sam": {"role": "victim"}, "ana": {"role": "stalker"}}})
    assert table.started().do("tap", node="glove", tag="sam").code == "killed"


def test_a_new_tag_leaves_the_game_as_it_stood(chase):
    chase.do("take", player="ana", prop="key-gold")
    chase.do("kill", player="ben")
    chase.do("take", player="ben", prop="lock-bronze")
    chase.do("contact", door="door-201", open=True)
    chase.do("enrol", thing="key-gold", uid="01020304", replace=True)
    assert [change.table for change in chase.replay.entries[-1].changes] == ["edits"]


def test_an_edit_moves_only_what_it_names_and_what_was_in_its_way(chase):
    chase.do("take", player="ana", prop="key-gold")
    chase.do("place", prop="lock-silver", on="door-202")
    chase.do("attach", prop="key-silver", door="door-202")
    chase.do("edit", patch={"props": {"lock-bronze": {"on": "door-202"}}})
    props = chase.game.state()["props"]
    assert props["lock-bronze"]["on"] == "door-202"
    assert props["lock-silver"]["at"] == props["key-silver"]["at"] == "hall-2"
    assert props["key-gold"]["holder"] == "ana"


def test_an_edit_that_strands_a_prop_is_reported_and_one_that_adds_an_unplaced_prop_is_not(chase):
    chase.do("edit", patch={"props": {"ball-4": {"kind": "weapon"}}})
    assert chase.alerts() == []
    chase.do("edit", patch={"props": {"key-silver": None}})
    assert chase.alerts() == ["The gold key is behind the silver lock, which has no key."]


def test_a_latecomers_sign_finds_a_free_id():
    chase = Table(props={"sign-dee": {"kind": "weapon", "at": "hall-1"}}).started()
    assert chase.do("join", player="dee").message == "Dee joins as a victim."
    assert chase.game.state()["props"]["sign-dee-2"]["holder"] == "dee"


def test_undoing_a_join_takes_away_what_the_latecomer_did(chase):
    chase.do("join", player="dee")
    chase.do("take", player="dee", prop="ball-1")
    chase.do("undo", line=2)
    assert chase.game.state()["props"]["ball-1"]["at"] == "hall-1"
    assert "dee" not in chase.game.state()["players"]


@pytest.mark.parametrize(
    ("name", "last", "standing"),
    [
        ("small.toml", ("tick", {}), "The game is running."),
        ("small.toml", ("end", {}), "The game is over, with no winner."),
        ("small.toml", ("kill", {"player": "ana"}), "The stalker wins: Sam."),
        (
            "small.toml",
            ("follow", {"player": "ana", "door": "exit-east"}),
            "The victims who escaped win: Ana.",
        ),
        ("small-extended.toml", ("touch", {}), "The stalker is slain, and the living victims win: Ana."),
    ],
)
def test_the_standing_says_who_won(name, last, standing):
    chase = Table(name).started()
    chase.do("kill", player="ben")
    chase.do("kill", player="cho")
    chase.do(last[0], **last[1])
    assert chase.game.standing() == standing
