from hub.rules.verdict import Verdict
from tests.hub.mqtt.wire import ANA, BEN, BRONZE


def test_an_unknown_light_is_told_and_the_other_nodes_get_theirs(wire, monkeypatch):
    game = type(wire.referee.game)
    monkeypatch.setattr(game, "running_light", lambda _, node: "lockd" if node == "door-101" else "unlocked")
    wire.gateway.work()
    (alert,) = wire.hub.notices.standing()
    assert (alert["code"], 'Did you mean "locked"?' in alert["message"]) == ("unknown_light", True)
    assert [wire.published(node, "state")[-1]["light"] for node in ("door-101", "wand")] == [
        "idle",
        "unlocked",
    ]


def test_an_unknown_flash_is_told_and_the_tap_is_still_answered(wire, monkeypatch):
    monkeypatch.setattr(
        wire.referee.game.actions["tap"], "rule", lambda *_, **__: Verdict(True, "won", "", None, "sparkle")
    )
    assert wire.report("door-101", uid=BRONZE) == "won"
    assert (wire.published("door-101", "verdict")[0]["flash"], wire.alerts()) == ("yes", ["unknown_light"])


def test_a_game_can_add_to_a_nodes_state_and_hear_what_lies_on_its_reader(wire, monkeypatch):
    game = type(wire.referee.game)
    assert wire.report("door-101", 1, type="holding", uids=[ANA]) == "ignored"
    assert wire.report("door-101", 2, type="holding", uids=ANA) == "bad_report"
    monkeypatch.setattr(game, "node_fields", lambda *_: {"relay": True})
    monkeypatch.setattr(game, "holding_input", lambda _, node, uids: {"do": "hint", "text": " ".join(uids)})
    assert wire.report("door-101", 3, type="holding", uids=[BEN, ANA.lower(), ANA]) == "hinted"
    assert wire.state()["hints"][0]["text"] == f"{ANA} {BEN}"
    wire.gateway.connected()
    wire.gateway.work()
    assert wire.published("door-101", "state")[-1]["relay"] is True
