"""Logins and topic rights, against real Mosquitto. test_on_a_network.py has them between two machines."""

from dataclasses import replace

import pytest

from hub.storage.secret_store import SecretStore
from props.broker import BrokerAddress
from tests.hub.mqtt.broker.peer import Peer, admitted
from tests.parts import need, until

LEAVES = ("report", "status", "verdict", "state", "show")
EVERY_TOPIC = [
    *(f"pfahler/nodes/{node}/{leaf}" for node in ("door-101", "wand") for leaf in LEAVES),
    "pfahler/hub/status",
    "other/nodes/wand/report",
    "homeassistant/status",
    "homeassistant/device/wand/config",
    "wled/hall/api",
]


@pytest.fixture
def broker(make_broker):
    need("mosquitto")
    with make_broker() as broker:
        yield broker


def may_write(broker, address):
    with Peer(broker.address) as hub, Peer(address) as peer:
        hub.listen("#")
        peer.say(*EVERY_TOPIC)
        hub.say("the-end")
        return hub.heard_before("the-end")


def may_read(broker, address):
    with Peer(broker.address) as hub, Peer(address) as peer:
        peer.listen("#")
        hub.say(*EVERY_TOPIC, "pfahler/hub/status", *EVERY_TOPIC)
        until(lambda: peer.heard.count("pfahler/hub/status") == 3, "the hub's status")
        first = peer.heard.index("pfahler/hub/status")
        return peer.heard[: peer.heard.index("pfahler/hub/status", first + 1)]


def test_a_node_writes_only_its_own_report_and_status(broker):
    assert may_write(broker, broker.address_for("wand")) == [
        "pfahler/nodes/wand/report",
        "pfahler/nodes/wand/status",
    ]


def test_a_node_reads_only_what_the_hub_says_to_it(broker):
    assert may_read(broker, broker.address_for("wand")) == [
        "pfahler/nodes/wand/verdict",
        "pfahler/nodes/wand/state",
        "pfahler/nodes/wand/show",
        "pfahler/hub/status",
    ]


def test_the_hub_uses_every_topic(broker):
    assert may_write(broker, broker.address) == EVERY_TOPIC


def test_a_guest_follows_cues_and_home_assistant_but_no_node(broker):
    assert may_read(broker, broker.guest_address) == [t for t in EVERY_TOPIC if "pfahler/nodes/" not in t]
    assert may_write(broker, broker.guest_address) == ["homeassistant/status"]


def test_a_guest_is_not_handed_a_doors_retained_state(broker):
    with Peer(broker.address) as hub, Peer(broker.guest_address) as guest:
        hub.say("pfahler/nodes/door-101/state", retain=True)
        guest.listen("pfahler/nodes/door-101/state").listen("#")
        hub.say("the-end")
        assert guest.heard_before("the-end") == []


def test_a_nodes_last_will_gets_through(broker):
    with Peer(broker.address) as hub:
        hub.listen("#")
        Peer(broker.address_for("wand"), will="pfahler/nodes/wand/status").vanish()
        assert until(lambda: hub.heard) == ["pfahler/nodes/wand/status"]


def test_on_loopback_a_client_with_no_name_does_anything(broker):
    assert may_write(broker, BrokerAddress("127.0.0.1", broker.address.port)) == EVERY_TOPIC


def test_a_wrong_password_is_refused(broker):
    wand, door = broker.address_for("wand"), broker.address_for("door-101")
    assert admitted(wand)
    assert not admitted(replace(wand, password=door.password))
    assert not admitted(replace(wand, password=None))
    assert not admitted(replace(wand, user="stranger"))


def test_the_rights_follow_the_prefix(make_broker):
    need("mosquitto")
    with make_broker(prefix="other") as broker:
        assert may_write(broker, broker.address_for("wand")) == ["other/nodes/wand/report"]


def test_a_node_provisioned_in_mid_game_logs_in_and_nobody_is_dropped(broker, data):
    anonymous = BrokerAddress("127.0.0.1", broker.address.port)
    with Peer(broker.address) as hub, Peer(broker.address_for("wand")) as wand, Peer(anonymous) as visitor:
        hub.listen("#")
        spare = replace(anonymous, user="spare", password=SecretStore(data).secret("nodes", "spare"))
        until(lambda: admitted(spare), "the new login")
        wand.say("pfahler/nodes/door-101/report", "pfahler/nodes/wand/report")
        visitor.say("the-end")
        assert hub.heard_before("the-end") == ["pfahler/nodes/wand/report"]
        assert not any(peer.dropped for peer in (hub, wand, visitor))


def test_a_lost_node_is_thrown_out_when_its_password_is_renewed(broker, data):
    lost = broker.address_for("wand")
    with Peer(lost) as wand:
        SecretStore(data).revoke("nodes", ["wand"])
        until(lambda: wand.dropped, "the broker to drop it")
    assert not admitted(lost)
    assert admitted(broker.address_for("wand"))


def test_an_odd_name_in_the_keyring_adds_no_rule(broker, data):
    broker.admit(["x\ntopic readwrite #", "pfahler_hub", "+"])
    assert (data / "broker/rights").read_text().count("user ") == 4
    assert admitted(broker.address)


def test_no_password_is_written_in_clear(broker, data):
    written = "".join(path.read_text() for path in (data / "broker").iterdir())
    assert broker.address.password not in written
    assert {path.stat().st_mode & 0o077 for path in (data / "broker").iterdir()} == {0}
