"""What has happened to people who build such things, each from the tag to the hub's journal."""

import json
import subprocess

import pytest

from nodes.simulated import SimulatedNode
from tests.firmware.rig import Rig
from tests.hubs import SMALL, HubProcess
from tests.nodes.process import VirtualNode
from tests.parts import need, until
from tests.whole_path.night import BRONZE, SILVER


def publish(night, leaf, payload, *flags):
    where = ["-h", "127.0.0.1", "-p", str(night.broker.port), "-t", f"pfahler/nodes/door-101/{leaf}"]
    subprocess.run([need("mosquitto_pub"), *where, "-q", "1", "-s", *flags], input=payload, check=True)


def test_a_tag_rests_for_30_s_and_every_17th_poll_misses(night):
    door = night.pi("door-101", "locked")
    # This reader is on the model's own clock, so the 30 s take one.
    with Rig() as rig:
        rig.field.bring(BRONZE, seconds=30, deaf_every=17)
        for sensed in rig.run(31):
            door.program.sense(sensed)
    door.settles()
    assert night.codes() == ["unlocked"]


def test_tags_that_look_alike_stay_apart(night):
    alike = ["ED0BA996", "EDBA0996", "00123456", "0419EEB2757181", "0419EE00000001"]
    door = night.pi("door-101", "locked")
    for uid in alike:
        door.tap(uid)
    assert [entry["input"]["uid"] for entry in night.taps()] == alike


def test_the_readers_registers_reset_in_mid_run(night):
    door = night.pi("door-101", "locked")
    door.tap(SILVER)
    door.rig.chip.brown_out()
    door.tap(BRONZE)
    assert night.codes() == ["wrong_key", "unlocked"]
    until(lambda: night.node("door-101").get("reader_resets") == 1)


@pytest.mark.parametrize("level", [0x00, 0xFF])
def test_spi_reads_all_one_value(night, level):
    door = night.pi("door-101", "locked")
    door.rig.chip.stuck_at = level
    door.shows("reader-fault")
    until(lambda: night.node("door-101").get("reader") == "fault" and "reader_fault" in night.alerts())
    door.rig.chip.stuck_at = None
    door.tap(BRONZE)
    door.shows("unlocked")
    until(lambda: "reader_fault" not in night.alerts())


def test_the_node_starts_a_minute_before_the_broker(night):
    night.broker.kill()
    door = night.pi("door-101", "no-hub")
    door.touch(BRONZE)
    night.skip(60)
    until(lambda: door.flashes == ["read", "saved"])
    night.broker.start()
    door.shows("unlocked")
    [tap] = night.taps()
    assert night.state()["t"] - tap["t"] > 55


def test_the_broker_restarts_and_loses_what_was_retained(night):
    door = night.pi("door-101", "locked")
    night.broker.kill()
    door.shows("no-hub")
    night.do("attach", prop="key-bronze", door="door-101")
    night.broker.start()
    door.shows("unlocked")
    door.tap(SILVER)
    assert night.codes() == ["wrong_key"]


def test_a_retained_tap_does_not_unlock_the_door_again(night):
    door = night.pi("door-101", "locked")
    tap = {"v": 1, "boot": "b", "seq": 1, "type": "tap", "uid": BRONZE}
    publish(night, "report", json.dumps(tap).encode(), "-r")
    door.shows("unlocked")
    night.do("take", player="ana", prop="key-bronze")
    door.shows("locked")
    night.restart_hub()
    # The retained report reaches the new hub before this one can.
    door.tap(SILVER)
    assert night.codes() == ["unlocked", "wrong_key"]
    assert night.state()["doors"]["door-101"]["locked"]
    door.shows("locked")


def test_a_payload_is_not_utf_8(night):
    door = night.pi("door-101", "locked")
    for leaf in ("report", "status", "state", "verdict", "show"):
        publish(night, leaf, b"\xff\xfe\x80")
    door.tap(BRONZE)
    door.shows("unlocked")
    assert night.node("door-101")["bad_reports"] == 1


def test_two_nodes_have_one_id(night, tmp_path):
    with (
        SimulatedNode("door-101", night.broker.address, tmp_path / "one") as one,
        SimulatedNode("door-101", night.broker.address, tmp_path / "other") as other,
    ):
        one.tap(SILVER)
        until(lambda: not one.waiting)
        other.tap(BRONZE)
        until(lambda: "duplicate_node" in night.alerts() and not other.waiting)
    assert night.codes() == ["wrong_key", "unlocked"]
    assert "no" not in other.flashes


def test_a_password_is_wrong(tmp_path):
    need("mosquitto")
    with HubProcess(SMALL, tmp_path / "hub") as hub:
        url = f"mqtt://door-101:guessed@127.0.0.1:{hub.broker_port}"
        with VirtualNode(tmp_path / "node", "--id", "door-101", "--broker", url) as node:
            until(lambda: "password is wrong" in node.log)
    assert "guessed" not in node.log


# Python loads this before the node's first import.
WALL_CLOCK = """
import pathlib, time
jump, true = pathlib.Path(__file__).with_name("jump"), time.time
time.time = lambda: true() + float(jump.read_text() or 0)
time.time_ns = lambda: int(time.time() * 1e9)
"""


@pytest.mark.parametrize("jump", [3600, -3600])
def test_the_nodes_wall_clock_jumps_an_hour_while_a_tap_waits(night, tmp_path, jump):
    (tmp_path / "sitecustomize.py").write_text(WALL_CLOCK)
    (tmp_path / "jump").touch()
    flags = ["--id", "door-101", "--broker", night.broker.url]
    night.skip(7200)
    with VirtualNode(tmp_path / "node", *flags, env={"PYTHONPATH": str(tmp_path)}) as node:
        node.prints("light locked")
        night.broker.kill()
        before = night.state()["t"]
        node.type(BRONZE)
        node.prints("flash read")
        after = night.state()["t"]
        (tmp_path / "jump").write_text(str(jump))
        node.prints("flash yes")
        night.broker.start()
        node.prints("light unlocked")
    [tap] = night.taps()
    assert before - 0.01 <= tap["t"] <= after + 5
