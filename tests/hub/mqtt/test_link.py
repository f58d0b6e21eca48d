import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest

from hub.mqtt import express
from hub.mqtt.link import Link
from props.broker import BrokerAddress, new_client
from tests.hub.mqtt.broker.peer import Peer
from tests.mosquitto import Mosquitto
from tests.nodes.test_link import tls_broker
from tests.parts import until


class Ear:
    def __init__(self):
        self.heard = []

    def topics(self):
        return ["echo/#"]

    def connected(self):
        pass

    def receive(self, topic, payload, retained):
        self.heard.append((topic, payload, retained))

    def work(self):
        return False


@pytest.fixture(autouse=True)
def no_pings(monkeypatch):
    """A ping would push out whatever the link had left unsent, and hide that."""
    monkeypatch.setattr("hub.mqtt.link.KEEPALIVE_S", 600)


@contextmanager
def linked(address):
    link, ear = Link(address, ("will", b"gone")), Ear()
    link.add(ear)
    with link:
        until(lambda: link.subscribed or link.problem)
        yield link, ear


def test_only_what_is_sent_lightly_goes_with_qos_0(mosquitto):
    listener, heard = new_client(mosquitto.address, "listener"), []
    listener.on_connect = lambda client, *_: client.subscribe("echo/#", 1)
    listener.on_subscribe = lambda *_: heard.append("subscribed")
    listener.on_message = lambda _, __, message: heard.append((message.payload, message.qos))
    listener.connect(mosquitto.address.host, mosquitto.address.port)
    with linked(mosquitto.address) as (link, _):
        until(lambda: listener.loop(0.05) or heard)
        link.sent_lightly = ("/state",)
        link.publish("echo/state", b"light")
        link.publish("echo/show", b"sure")
        until(lambda: listener.loop(0.05) or len(heard) == 3)
    listener.disconnect()
    assert heard[1:] == [(b"light", 0), (b"sure", 1)]


@pytest.mark.parametrize("read_bytes", [7, express.READ_BYTES])
def test_messages_of_every_length_come_back_whole_and_in_order(mosquitto, monkeypatch, read_bytes):
    monkeypatch.setattr(express, "READ_BYTES", read_bytes)
    monkeypatch.setattr(express, "LAST_PACKET_ID", 50)
    # Around each size at which a packet's length takes one more byte; and more than the broker has in flight.
    sizes = [*range(140), *range(16_365, 16_380), *([2_100_000] if read_bytes > 7 else [])]
    sent = [("echo/ü", bytes([size % 251]) * size, False) for size in sizes]
    with linked(mosquitto.address) as (link, ear):
        for topic, payload, _ in sent:
            link.publish(topic, payload)
        until(lambda: len(ear.heard) == len(sent))
    assert ear.heard == sent


def test_what_is_retained_is_marked_so_and_the_will_follows_a_stop(mosquitto):
    with Peer(mosquitto.address) as peer:
        peer.listen("will")
        with linked(mosquitto.address) as (link, ear):
            link.publish("echo/kept", b"1", retain=True)
            until(lambda: ear.heard)
        until(lambda: peer.heard == ["will"])
    with linked(mosquitto.address) as (_, ear):
        assert until(lambda: ear.heard) == [("echo/kept", b"1", True)]


def test_a_wrong_password_is_told_in_those_words():
    with (
        Mosquitto("allow_anonymous false") as broker,
        linked(replace(broker.address, user="hub", password="guess")) as (link, _),
    ):
        turns = link.turns
        until(lambda: link.turns > turns + 3, "another try")
        assert "the password is wrong" in link.problem


def test_a_server_that_is_no_broker_is_told():
    with socket.create_server(("127.0.0.1", 0)) as server:
        callers = []

        def answer():
            callers.append(server.accept()[0])
            callers[0].sendall(b"\xff" * 8)

        threading.Thread(target=answer, daemon=True).start()
        with linked(BrokerAddress(*server.getsockname())) as (link, _):
            assert "does not speak MQTT" in link.problem
        callers[0].close()


def test_it_speaks_tls_and_names_a_certificate_that_it_does_not_trust(tmp_path):
    with tls_broker(tmp_path) as (_, address):
        with linked(address) as (link, ear):
            for _ in range(3):
                link.publish("echo/long", bytes(100_000))
            until(lambda: ear.heard == [("echo/long", bytes(100_000), False)] * 3)
        with linked(replace(address, ca_file=None)) as (link, _):
            assert "TLS check (CERTIFICATE_VERIFY_FAILED)" in link.problem
