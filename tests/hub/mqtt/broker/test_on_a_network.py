import json

import pytest

from hub.mqtt.broker import GUEST_USER, guest_password
from hub.storage.secret_store import SecretStore
from tests.network import two_machines
from tests.parts import need

SERVE = """
import sys
from pathlib import Path
from hub.mqtt.broker import own_broker
from hub.storage.secret_store import SecretStore
from props.errors import PfahlerError
from props.protocol import Topics
from tests.hub.mqtt.broker.peer import Peer

data = Path(sys.argv[1])
try:
    with (
        own_broker(data, sys.argv[2], 1883, Topics(), SecretStore(data), ["wand", "door-101"]) as broker,
        Peer(broker.address) as hub,
    ):
        hub.listen("#")
        print("up")
        input()
        broker.admit(["spare"])
        print("reloaded")
        input()
        hub.say("the-end")
        print(*hub.heard_before("the-end"))
except PfahlerError as trouble:
    print(trouble)
"""


@pytest.fixture
def machines():
    need("mosquitto")
    with two_machines() as (hub, node):
        hub.plug("eth0", "192.168.8.2", node, "192.168.8.50")
        yield hub, node


def ask(process):
    print(file=process.stdin, flush=True)
    return process.stdout.readline().strip()


@pytest.mark.parametrize("host", ["0.0.0.0", "192.168.8.2", "::"])
def test_nobody_gets_in_without_a_password_and_a_node_speaks_only_for_itself(machines, data, host):
    hub, node = machines
    serving = hub.start_python(SERVE, data, host)
    assert serving.stdout.readline() == "up\n"
    wand = ["-u", "wand", "-P", SecretStore(data).secret("nodes", "wand")]
    guest = ["-u", GUEST_USER, "-P", guest_password(SecretStore(data))]

    def reports(machine, as_node, *login):
        message = ["-t", f"pfahler/nodes/{as_node}/report", "-m", json.dumps({"v": 1}), "-q", "1"]
        return machine.start(need("mosquitto_pub"), "-h", "192.168.8.2", *login, *message).wait() == 0

    assert not reports(node, "wand")
    assert ask(serving) == "reloaded"
    assert not reports(node, "wand")
    assert not reports(hub, "wand")
    assert not reports(node, "wand", "-u", "wand", "-P", "guess")
    assert reports(node, "door-101", *wand)
    assert reports(node, "door-101", *guest)
    assert reports(node, "wand", *wand)
    assert ask(serving) == "pfahler/nodes/wand/report"


def test_another_machines_address_is_explained(machines, data):
    assert '"192.168.8.50" is not an address of this machine' in machines[0].python(
        SERVE, data, "192.168.8.50"
    )
