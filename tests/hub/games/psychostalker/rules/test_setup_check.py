import pytest

from tests.hub.games.psychostalker.rules.table import Table

NO_EXITS = {
    "doors": {"exit-east": None, "exit-west": None},
    "nodes": {"exit-east": None, "exit-west": None},
    "props": {"lock-east": None, "lock-west": None},
}
IN_SERIES = {
    "places": {"closet": {"kind": "room", "floor": 1}},
    "doors": {"closet-door": {"from": "room-101", "to": "closet"}},
    "props": {
        "lock-closet": {"kind": "lock", "make": "bronze", "on": "closet-door", "tags": ["10:00:00:09"]}
    },
}
ALL_OUT = {player: {"role": "out"} for player in ("ana", "ben", "cho")}


@pytest.mark.parametrize("name", ["small.toml", "small-extended.toml"])
def test_the_samples_are_in_order(name):
    assert Table(name).game.check() == ([], [])


@pytest.mark.parametrize(
    ("patch", "codes"),
    [
        ({"players": {"sam": {"role": "out"}}}, {"one_stalker"}),
        ({"players": {"ana": {"role": "stalker"}}}, {"one_stalker"}),
        ({"players": ALL_OUT}, {"no_victims"}),
        (NO_EXITS, {"no_exit"}),
        ({"props": {"lock-west": None}}, {"exit_unlocked"}),
        ({"props": {"key-gold": {"at": None, "on": "exit-east"}}}, {"exit_unlocked"}),
        ({"props": {"ball-3": None}}, {"too_few_weapons"}),
        ({"props": {"key-gold": None}}, {"no_key"}),
        ({"props": {"iron": {"kind": "lock", "make": "iron", "at": "hall-1"}}}, {"no_key"}),
        ({"props": {"key-silver": None}}, {"no_key", "irretrievable"}),
        ({"props": {"key-bronze": {"at": "room-101"}}}, {"irretrievable"}),
        ({"props": {"ball-1": {"at": None}}}, {"irretrievable"}),
        ({"props": {"clue-1": {"at": "quad"}}}, {"irretrievable"}),
        ({"extended": True, "props": {"artifact": None}}, {"no_artifact"}),
        ({"extended": True, "props": {"artifact": {"at": "hall-2"}}}, {"artifact_inside"}),
        ({"extended": True, "props": {"artifact": {"at": None}}}, {"irretrievable"}),
        ({"extended": True, "places": {"library": {"joins": []}}}, {"irretrievable"}),
        ({"extended": True, "props": {"clue-1": None}}, {"no_clues"}),
    ],
)
def test_each_fault_is_listed_and_stops_the_start(patch, codes):
    table = Table(**patch)
    errors = table.game.check().errors
    assert {error.code for error in errors} == codes
    verdict = table.do("start")
    assert verdict.code == "bad_setup"
    assert errors[0].message in verdict.message


@pytest.mark.parametrize(
    "patch",
    [
        {"props": {"artifact": None, "clue-1": None}},
        {"props": {"artifact": {"at": "room-101"}}},
        {"props": {"artifact": {"at": None}}},
        {"extended": True, "props": {"clue-1": {"at": "quad"}}},
        {"players": {"cho": {"role": "out"}}, "props": {"ball-3": None}},
    ],
)
def test_what_is_no_fault(patch):
    assert Table(**patch).game.check().errors == []


@pytest.mark.parametrize(
    ("patch", "code"),
    [
        ({"props": {"sign-ana": None}}, "no_sign"),
        ({"doors": {"door-101": {"from": "room-101", "to": "hall-1"}}}, "trap"),
        (IN_SERIES, "key_trap"),
        ({"places": {"room-201": {"floor": 1}, "room-202": {"floor": 1}}}, "no_retreat"),
        ({"extended": True, "props": {"clue-1": {"text": None}}}, "blank_clue"),
        ({"props": {"key-gold": {"tags": []}}}, "untagged"),
    ],
)
def test_a_warning_does_not_stop_the_start(patch, code):
    table = Table(**patch)
    assert [warning.code for warning in table.game.check().warnings] == [code]
    assert table.do("start").ok


def test_no_tag_is_missed_with_no_nodes_or_on_someone_who_sits_out():
    assert Table(nodes=None, props={"key-gold": {"tags": []}}).game.check().warnings == []
    resting = Table(players={"cho": {"role": "out", "tags": []}}, props={"sign-cho": {"tags": []}})
    assert resting.game.check().warnings == []


def test_the_key_trap_is_real_and_a_second_key_mends_it():
    table = Table(**IN_SERIES).started()
    table.do("attach", prop="key-bronze", door="door-101")
    table.do("attach", prop="key-bronze", door="closet-door")
    assert "stranded" in [alert["code"] for alert in table.game.state()["alerts"]]
    spare = {"kind": "key", "make": "bronze", "at": "hall-2", "tags": ["20:00:00:09"]}
    mended = Table(**{**IN_SERIES, "props": {**IN_SERIES["props"], "key-spare": spare}})
    assert mended.game.check() == ([], [])
