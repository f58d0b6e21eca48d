"""The node program against real Mosquitto."""

import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest
from zeroconf import EventLoopBlocked

from nodes.display import Display
from nodes.patience import PROBE_S, Patience
from nodes.program import Program
from nodes.route import Route
from nodes.simulated import SimulatedNode
from props.broker import BrokerAddress
from props.protocol import HEARTBEAT_S, Topics
from tests.bench.links import KINDS, over_a_slow_link
from tests.firmware.micro.interpreter import need_micropython
from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub
from tests.nodes.wifi import Wifi
from tests.parts import free_port, need, until


def test_a_node_says_hello_and_goodbye(broker, played_hub, tmp_path):
    with SimulatedNode("door-101", broker.address, tmp_path) as node:
        until(lambda: node.light == "locked" and "rtt_ms" in (played_hub.statuses or [{}])[-1])
    until(lambda: not played_hub.statuses[-1]["online"])
    assert played_hub.statuses[-1] == {"v": 1, "online": False, "boot": played_hub.statuses[0]["boot"]}


def test_a_link_that_dies_in_silence_is_made_again(broker, played_hub, tmp_path, caplog):
    with Wifi(broker.address) as wifi, SimulatedNode("door-101", wifi.address, tmp_path) as node:
        until(lambda: node.light == "locked")
        wifi.in_range = False
        node.tap("A0000001")
        played_hub.tell("unlocked")
        until(lambda: "does not answer" in caplog.text and node.flashes == ["read", "saved"])
        wifi.in_range = True
        until(lambda: node.light == "unlocked" and not node.waiting)
    assert {(report["seq"], report["shown"]) for report in played_hub.reports} == {(1, "saved")}


@pytest.mark.slow
@pytest.mark.parametrize("flags", KINDS.values(), ids=("pi", "board"))
def test_every_tap_arrives_once_over_a_round_trip_of_2_8_s(broker, tmp_path, flags):
    need_micropython()
    tapped, stored = over_a_slow_link(broker, tmp_path / "slow", flags, 2)
    assert stored == tapped


def test_a_quick_link_is_given_up_in_time_for_a_new_one_to_mend_the_light_within_2_s():
    patience = Patience()
    patience.answered(0.05)
    assert PROBE_S + patience.limit_s <= 1.5


def test_a_node_that_is_asked_for_patience_tells_its_broker_so_and_probes_less():
    patience = Patience()
    patience.asked_s = 45
    patience.answered(0.05)
    assert (patience.limit_s, patience.keepalive_s) == (45, 45)
    assert patience.probe_s > HEARTBEAT_S


def test_with_no_address_the_hub_is_looked_for_and_followed(broker, played_hub, tmp_path, monkeypatch):
    answers = [None, EventLoopBlocked(), BrokerAddress("127.0.0.1", free_port()), broker.address]

    def find_hub(prefix, timeout_s):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    monkeypatch.setattr("nodes.route.find_hub", find_hub)
    program = Program(Route("door-101", Topics(), None), tmp_path, Display())
    thread = threading.Thread(target=program.run)
    thread.start()
    try:
        until(lambda: played_hub.statuses)
    finally:
        program.stop()
        thread.join()
    assert answers == []


@contextmanager
def tls_broker(folder):
    key, certificate, port = folder / "key.pem", folder / "certificate.pem", free_port()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([need("openssl"), *request.split(), *names], check=True, capture_output=True)
    with Mosquitto(f"listener {port} 127.0.0.1", f"certfile {certificate}", f"keyfile {key}") as broker:
        yield broker, BrokerAddress("127.0.0.1", port, tls=True, ca_file=certificate)


def test_a_node_speaks_tls(tmp_path):
    with (
        tls_broker(tmp_path) as (broker, address),
        PlayedHub(broker.address) as hub,
        SimulatedNode("door-101", address, tmp_path) as node,
    ):
        for _ in range(20):
            node.tap("A0000001")
        until(lambda: node.light == "locked" and not node.waiting)
        assert {report["seq"] for report in hub.reports} == set(range(1, 21))


def test_a_certificate_that_is_not_trusted_is_named(tmp_path, caplog):
    with (
        tls_broker(tmp_path) as (_, address),
        SimulatedNode("wand", replace(address, ca_file=None), tmp_path),
    ):
        until(lambda: "is not trusted" in caplog.text)


@pytest.mark.parametrize(("password", "words"), [(None, "needs a password"), ("guess", "password is wrong")])
def test_a_refusal_is_explained(tmp_path, caplog, password, words):
    passwords = tmp_path / "passwords"
    subprocess.run([need("mosquitto_passwd"), "-b", "-c", passwords, "wand", "secret"], check=True)
    with (
        Mosquitto("allow_anonymous false", f"password_file {passwords}") as broker,
        SimulatedNode("wand", replace(broker.address, password=password), tmp_path),
    ):
        until(lambda: words in caplog.text)
    assert "guess" not in caplog.text
