"""From a tag entering the chip model's field, through Mosquitto and the hub, to the LED's pins."""

import json
import subprocess

import pytest

from tests.parts import need, until
from tests.whole_path.night import ANA, BRONZE, GOLD, SAM, SILVER

RED, GREEN, CYAN = (1, 0, 0), (0, 1, 0), (0, 1, 1)


@pytest.fixture(autouse=True)
def patient_nodes(monkeypatch):
    """On a busy machine too, the answer that is seen is the hub's."""
    monkeypatch.setattr("nodes.node.RESEND_S", 60)
    monkeypatch.setattr("nodes.node.STALE_VERDICT_S", 60)


def test_a_key_turns_its_door_green(night):
    door = night.pi("door-101", "locked")
    until(lambda: door.rig.led == RED)
    for refused in (SILVER, "0102030405060708090A"):
        door.tap(refused)
        until(lambda: door.flashes[-1] == "no" and RED in door.colours)
        assert GREEN not in door.colours

    door.tap(BRONZE)
    door.shows("unlocked")
    until(lambda: door.rig.led == GREEN)
    assert door.flashes == ["read", "no", "read", "no", "read", "yes"]
    assert night.codes() == ["wrong_key", "unknown_tag", "unlocked"]
    assert night.state()["doors"]["door-101"]["locked"] is False


def test_a_victim_escapes_through_an_unlocked_exit(night):
    way_out = night.pi("exit-east", "locked")
    way_out.tap("A0000002")
    way_out.tap(GOLD)
    way_out.tap(ANA)
    until(lambda: way_out.flashes[1::2] == ["no", "yes", "yes"] and way_out.rig.led == GREEN)
    assert night.codes() == ["locked", "unlocked", "escaped"]
    assert night.state()["players"]["ana"]["escaped"]


def test_the_wand_slays_the_stalker(long_night):
    wand = long_night.pi("wand", "unclaimed")
    wand.tap(ANA)
    wand.shows("armed")
    until(lambda: wand.rig.led == CYAN)
    wand.tap(SAM)
    wand.shows("over")
    until(lambda: GREEN in wand.colours)
    assert long_night.codes() == ["taken", "stalker_slain"]
    assert long_night.state()["winner"] == "victims"


def test_the_dashboard_makes_a_node_blink(night):
    door = night.pi("door-101", "locked")
    night.hub.gateway.show("door-101", {"colour": "#00ffff", "rhythm": [5000, 0]}, "identify")
    until(lambda: door.flashes == ["identify"] and door.rig.led == CYAN)


def test_mosquitto_pub_and_sub_are_a_node(night, tmp_path):
    broker = ["-h", "127.0.0.1", "-p", str(night.broker.port), "-q", "1"]
    topic, heard = "pfahler/nodes/door-101", tmp_path / "heard"
    report = json.dumps({"v": 1, "boot": "by-hand", "seq": 1, "type": "tap", "uid": "00:0b:12:34"})
    tap = [need("mosquitto_pub"), *broker, "-t", f"{topic}/report", "-m", report]

    def field(name):
        messages = map(json.loads, heard.read_text().split("\n")[:-1])
        return [message[name] for message in messages if name in message]

    listen = [need("mosquitto_sub"), *broker, "-t", f"{topic}/state", "-t", f"{topic}/verdict"]
    with heard.open("w") as out, subprocess.Popen(listen, stdout=out) as listener:
        try:
            until(lambda: "locked" in field("light"))
            subprocess.run(tap, check=True)
            subprocess.run(tap, check=True)
            until(lambda: field("code") == ["unlocked", "unlocked"] and field("light")[-1] == "unlocked")
        finally:
            listener.terminate()
    assert night.codes() == ["unlocked"]
