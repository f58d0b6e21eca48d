"""The hub's machine dies, and another goes on from a running copy that lacks the last taps."""

import shutil
import signal

import pytest

from hub.storage.rounds import Rounds
from props.errors import PfahlerError
from tests.drills.door import Door
from tests.hub.mqtt.wire import ANA, BEN, BRONZE
from tests.hubs import SMALL, Api, HubProcess
from tests.nodes.process import PFAHLER_NODE
from tests.parts import until


def taps(hub):
    return [
        (entry["input"]["uid"], entry["code"]) for entry in hub.journal() if entry["input"]["do"] == "tap"
    ]


def lines_in(data):
    try:
        with Rounds(data).read() as journal:
            return journal.last_line()
    except PfahlerError:
        return 0


@pytest.mark.slow
def test_sign_ins_still_work_and_the_node_sends_again_what_the_copy_lacks(mosquitto, tmp_path):
    copy, stick = tmp_path / "copy", tmp_path / "stick"
    with Door("door-101", PFAHLER_NODE, mosquitto, tmp_path) as door:
        with HubProcess(SMALL, tmp_path / "laptop", mosquitto.url, "--copy-to", copy) as laptop:
            token = laptop.get("/api/links")["ana"]["token"]
            laptop.do("start")
            until(lambda: door.light == "locked", "the node")
            door.tap(BRONZE)
            until(lambda: lines_in(copy) == 2, "the copy")
            laptop.process.send_signal(signal.SIGSTOP)
            shutil.copytree(copy, stick)
            laptop.process.send_signal(signal.SIGCONT)
            for uid in (ANA, BEN):
                door.tap(uid)
            until(lambda: len(taps(laptop)) == 3, "the taps")
            played = taps(laptop)
            laptop.kill()
        assert lines_in(stick) == 2
        with HubProcess(stick / "game.toml", stick, mosquitto.url) as second:
            door.tap(ANA)
            until(lambda: len(taps(second)) == 4, "the node to send its taps again")
            assert taps(second) == [*played, (ANA, "passed")]
            assert Api(second.url, token).state()["viewer"]["player"] == "ana"
