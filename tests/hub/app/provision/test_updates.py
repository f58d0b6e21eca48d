"""Updates over the air, from a whole hub to a board under MicroPython and to a Pi's program."""

from contextlib import contextmanager

import pytest

from hub.app.provision.updates import PROBLEMS, Updates, program_for, update_key
from props.broker import new_client
from props.programs import LINUX, NodeProgram
from tests.firmware.micro.interpreter import need_micropython
from tests.hubs import SMALL, Api, live_hub
from tests.nodes.process import VirtualNode
from tests.parts import until

NODE, KEY = "door-101", "000B1234"
FIRST_FILE = {LINUX: "nodes/__init__.py", "pico-w": "firmware.micro.program.py"}

pytestmark = pytest.mark.slow


class Door:
    """A node that runs today's program, and a hub that has another for it."""

    def __init__(self, hub, node, board):
        self.api, self.node, self._board = Api(hub.url), node, board
        self.old = self.offered = program_for(board)
        self.updates = hub.parts[Updates]
        self.updates._programs = lambda _: self.offered
        until(lambda: self.version == self.old.version, "the node's version", 120)

    @property
    def health(self):
        return self.api.state()["nodes"][NODE]

    @property
    def version(self):
        return self.health.get("version")

    @property
    def standing(self):
        return self.updates.standing(NODE, self.health)

    def offer(self, line):
        name = FIRST_FILE[self._board]
        self.offered = NodeProgram({**self.old.files, name: self.old.files[name] + line})

    def update(self):
        return self.api.request("/nodes/update", {})[1]["code"]

    def counts_a_tap(self):
        self.node.type(KEY)
        until(lambda: [line for line in self.api.journal() if line["input"]["do"] == "tap"], "the tap")


@contextmanager
def door(folder, broker, board, key=None):
    with live_hub(SMALL, folder / "data", broker.address) as hub:
        settings = folder / "node.toml"
        settings.write_text(f'id = "{NODE}"\nupdate_key = "{key or update_key(hub.secret_store, NODE)}"')
        flags = [] if board == LINUX else ["--micro"] * bool(need_micropython())
        with VirtualNode(folder / "node", "--config", settings, "--broker", broker.url, *flags) as node:
            yield Door(hub, node, board)


@pytest.mark.parametrize("board", FIRST_FILE)
def test_a_node_takes_the_hubs_version_and_plays_on(tmp_path, mosquitto, board):
    with door(tmp_path, mosquitto, board) as it:
        assert (it.standing.state, it.update()) == ("current", "nothing")
        it.offer(b"print('the new version')\n")
        assert (it.standing.state, it.update(), it.update()) == ("old", "noted", "nothing")
        until(lambda: it.standing.state == "current", "the update", 120)
        assert it.version == it.offered.version != it.old.version
        it.counts_a_tap()
    assert "the new version" in it.node.lines


def test_a_board_goes_back_to_its_old_version_if_the_new_one_does_not_start(tmp_path, mosquitto):
    with door(tmp_path, mosquitto, "pico-w") as it:
        it.offer(b"raise ValueError('broken')\n")
        it.update()
        until(lambda: it.standing.state == "failed", "the old version", 120)
        assert (it.standing.words, it.version) == (PROBLEMS["did_not_start"], it.old.version)
        it.counts_a_tap()
    assert "broken" in (tmp_path / "node/data/micro/error.txt").read_text()


def test_a_pi_goes_back_to_its_old_version_once_systemd_has_started_it_again(tmp_path, mosquitto):
    with door(tmp_path, mosquitto, LINUX) as it:
        it.offer(b"raise ValueError('broken')\n")
        it.update()
        assert it.node.process.wait(120) == 1
        with VirtualNode(tmp_path / "node", "--config", tmp_path / "node.toml", "--broker", mosquitto.url):
            until(lambda: it.standing.state == "failed", "the old version")
            assert (it.standing.words, it.version) == (PROBLEMS["did_not_start"], it.old.version)


def test_an_update_from_another_hub_is_refused(tmp_path, mosquitto):
    with door(tmp_path, mosquitto, "pico-w", key="from other data") as it:
        it.offer(b"\n")
        it.update()
        until(lambda: it.standing.state == "failed")
        assert (it.standing.words, it.version) == (PROBLEMS["unsigned"], it.old.version)


def test_no_update_begins_or_goes_on_in_mid_round(tmp_path, mosquitto):
    with door(tmp_path, mosquitto, "pico-w") as it:
        it.offer(b"\n")
        assert it.api.do("start")["ok"]
        assert it.update() == "wrong_phase"
        it.updates.start(NODE, "pico-w")
        with listening(mosquitto) as heard:
            until(lambda: heard.count("status") >= 2)
            assert "update" not in heard
            assert "waits for the end" in it.standing.words
            assert it.api.do("end")["ok"]
            until(lambda: "update" in heard)


@contextmanager
def listening(broker):
    """The last levels of the topics on which the node has spoken or been spoken to."""
    heard, client = [], new_client(broker.address, "spy")
    client.on_connect = lambda *_: client.subscribe(f"pfahler/nodes/{NODE}/+")
    client.on_message = lambda _, __, message: message.retain or heard.append(message.topic.split("/")[-1])
    client.connect(broker.address.host, broker.address.port)
    client.loop_start()
    try:
        yield heard
    finally:
        client.disconnect()
        client.loop_stop()
