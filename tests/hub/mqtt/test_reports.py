import pytest

from hub.mqtt import fair_queue as turns
from hub.rounds import begin_round
from props.gamefile import read_game
from tests.hub.mqtt.wire import ANA, BRONZE, GOLD, Wire
from tests.hubs import SMALL


def test_a_key_gets_its_verdict_and_then_the_door_its_light(wire):
    wire.gateway.work()
    wire.heartbeat("door-101", 0)
    wire.sent.clear()
    wire.report("door-101", uid=BRONZE)
    (_, verdict), (_, state) = wire.sent
    assert verdict | {"show": None} == {
        "v": 1, "boot": "b", "seq": 1, "ok": True, "code": "unlocked", "flash": "yes", "show": None
    }  # fmt: skip
    assert (state["role"], state["light"], state["game"]) == ("door", "unlocked", wire.referee.round)


def test_a_repeat_gets_the_same_verdict_after_a_restart_and_changes_nothing(wire, tmp_path):
    wire.report("door-101", uid=BRONZE)
    wire.do("take", player="ana", prop="key-bronze")
    wire.referee.journal.close()
    with Wire(SMALL, tmp_path / "data", wire.kernel) as again:
        assert again.report("door-101", uid=BRONZE) == "unlocked"
        assert (again.referee.last_line, again.published("door-101", "state")[-1]["light"]) == (3, "locked")


def test_no_receipt_is_sent_for_what_could_not_be_stored(wire):
    wire.gateway.link.subscribed = True
    free_the_disk = wire.fill_the_disk()
    assert wire.report("door-101", uid=BRONZE) is None
    assert wire.client().get("/healthz").status_code == 503
    free_the_disk()
    assert wire.report("door-101", uid=BRONZE) == "unlocked"
    assert wire.client().get("/healthz").status_code == 200


def test_a_retained_report_is_dropped_and_a_retained_status_proves_nothing(wire):
    wire.deliver("door-101", "report", {"boot": "b", "seq": 1, "type": "tap", "uid": BRONZE}, retained=True)
    wire.deliver("door-101", "status", {"online": True, "boot": "b"}, retained=True)
    wire.gateway.work()
    assert (wire.referee.last_line, wire.state()["nodes"]["door-101"]["online"]) == (1, False)


def test_a_report_of_the_last_round_is_stale(wire):
    old = wire.referee.round
    begin_round(wire.referee, wire.hub.rounds, read_game(SMALL))
    assert wire.report("door-101", uid=BRONZE, game=old) == "stale"
    assert wire.referee.last_line == 0
    assert wire.published("door-202", "state")[-1]["game"] == wire.referee.round != old


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "knock"},
        {"uid": "12"},
        {"uid": 1234},
        {"uid": BRONZE, "v": 2},
        {"uid": BRONZE, "side": "left"},
        {"uid": BRONZE, "at_ms": "now"},
        {"uid": BRONZE, "at_ms": float("nan")},
        {"uid": BRONZE, "padding": "x" * 4096},
        {"uid": BRONZE, "padding": "x" * 200_000},
        {"type": "contact", "open": 1},
    ],
)
def test_a_bad_report_is_answered_and_counted(wire, fields):
    assert wire.report("door-101", **fields) == "bad_report"
    assert (wire.state()["nodes"]["door-101"]["bad_reports"], wire.referee.last_line) == (1, 1)


@pytest.mark.parametrize(
    "payload", [b"", b"\xff\xfe", b"[1]", b"[" * 4000, b'{"v":1,"boot":"\\ud800","seq":1}']
)
def test_what_is_no_report_is_counted_and_the_next_tap_works(wire, payload):
    wire.deliver("door-101", "report", payload)
    assert wire.report("door-101", uid=BRONZE, unknown_field=1) == "unlocked"
    assert wire.state()["nodes"]["door-101"]["bad_reports"] == 1


def test_a_stranger_is_refused_and_can_be_adopted(wire):
    assert wire.report("spare", uid=ANA) == "unknown_node"
    assert wire.report("spare", 2, type="contact", open=True) == "unknown_node"
    assert wire.report("spare", boot="unheard", uid=ANA, at_ms=5) == "unknown_node"
    assert list(wire.state()["strangers"]) == ["spare"]
    wire.do("edit", patch={"nodes": {"spare": {"role": "station", "at": "hall-2"}}})
    assert wire.report("spare", 3, uid=ANA) == "arrived"
    assert (wire.state()["strangers"], wire.published("spare", "state")[-1]["light"]) == ({}, "ready")


def test_a_green_shown_with_no_hub_and_then_refused_is_told(wire):
    wire.report("door-101", uid=BRONZE, shown="yes")
    assert wire.alerts() == []
    wire.report("door-201", uid=GOLD, shown="yes")
    assert wire.alerts() == ["shown_but_refused"]


def test_a_flood_delays_only_its_own_node(wire):
    for seq in range(3 * turns.QUEUE):
        wire.deliver("landing", "report", {"boot": "b", "seq": seq, "type": "tap", "uid": ANA})
    assert wire.report("door-101", uid=BRONZE) == "unlocked"
    assert len(wire.published("landing", "verdict")) == turns.A_TURN
    while wire.gateway.work():
        pass
    assert (len(wire.published("landing", "verdict")), wire.alerts()) == (turns.QUEUE, ["node_flooding"])


def test_a_report_that_breaks_the_rules_code_is_held_and_blocks_nobody(wire, monkeypatch):
    monkeypatch.setattr(wire.referee.game.actions["button"], "rule", lambda game, **_: 1 / 0)
    wire.deliver("glove", "report", {"boot": "b", "seq": 1, "type": "button"})
    assert wire.report("door-101", uid=BRONZE) == "unlocked"
    assert wire.published("glove", "verdict")[0]["code"] == "held"
