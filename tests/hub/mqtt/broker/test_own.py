import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from hub.mqtt.broker import programs, stand_in
from props.broker import BrokerAddress
from props.errors import PfahlerError
from tests.hub.mqtt.broker.peer import Peer, admitted
from tests.parts import ROOT, free_port, need, until

A_HUB = """
import sys, time
from pathlib import Path
from hub.mqtt.broker import own_broker
from hub.mqtt.broker import programs
from hub.storage.secret_store import SecretStore
from props.protocol import Topics
from tests.hub.mqtt.broker.peer import admitted

data, port, program = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
if program == "amqtt":
    programs.find_mosquitto = lambda: None
with own_broker(data, "127.0.0.1", port, Topics(), SecretStore(data), []) as broker:
    first = broker.pid
    try:
        print("up", flush=True)
        time.sleep(100)
    except KeyboardInterrupt:
        print("said goodbye" if admitted(broker.address) and broker.pid == first else "too late")
"""


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def hub(data, program):
    """A process that holds a broker as the hub does, in the foreground of a terminal of its own."""
    port = free_port()
    with subprocess.Popen(
        [sys.executable, "-c", A_HUB, data, str(port), program],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "up\n"
        process.port, process.children = port, psutil.Process(process.pid).children(recursive=True)
        assert process.children
        yield process
        process.kill()


def test_it_runs_only_while_it_is_entered(make_broker, program, data):
    before = set(psutil.Process().children())
    broker = make_broker()
    assert broker.name == program
    assert list(data.iterdir()) == []
    with broker, Peer(broker.address) as hub, Peer(BrokerAddress("127.0.0.1", broker.address.port)) as anyone:
        hub.listen("pfahler/#")
        anyone.say("pfahler/nodes/wand/report")
        assert until(lambda: hub.heard) == ["pfahler/nodes/wand/report"]
        assert admitted(broker.address_for("spare"))
    assert not listens(broker.address.port)
    assert set(psutil.Process().children()) <= before


def test_a_broker_that_dies_comes_back_on_its_port(make_broker, program, caplog):
    with make_broker() as broker:
        first, address = broker.pid, broker.address_for("spare")
        os.kill(first, signal.SIGKILL)
        until(lambda: broker.pid not in (first, None), "a new broker")
        assert admitted(address)
    assert "has stopped" in caplog.text


def test_it_keeps_trying_while_the_broker_cannot_start(make_broker, data, caplog):
    need("mosquitto")
    with make_broker() as broker:
        settings = data / "broker/mosquitto.conf"
        settings.unlink()
        settings.mkdir()
        os.kill(broker.pid, signal.SIGKILL)
        until(lambda: "mosquitto.conf" in caplog.text, "the complaint")
        settings.rmdir()
        until(lambda: broker.pid, "a new broker")
        assert admitted(broker.address)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_killed_hub_takes_its_broker_along(hub, make_broker, kill):
    with Peer(BrokerAddress("127.0.0.1", hub.port)):
        kill(hub.pid, signal.SIGKILL)
        until(lambda: all(gone(child) for child in hub.children), "the broker to end")
    with make_broker(port=hub.port) as broker:
        assert admitted(broker.address)


def test_after_ctrl_c_the_hub_still_has_its_broker_to_say_goodbye(hub):
    os.killpg(hub.pid, signal.SIGINT)
    assert hub.stdout.read() == "said goodbye\n"
    assert hub.wait() == 0
    assert all(gone(child) for child in hub.children)


def test_a_busy_port_is_explained(make_broker):
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(PfahlerError, match=r"in use.*systemctl disable --now mosquitto.*--broker-port"),
        make_broker(port=other.getsockname()[1]),
    ):
        pass


@pytest.fixture
def confined_mosquitto(monkeypatch, tmp_path):
    broken = tmp_path / "mosquitto"
    broken.write_text("#!/bin/sh\necho 'Error: Unable to open config file.'\nexit 3\n")
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))


def test_amqtt_stands_in_for_a_mosquitto_that_will_not_start(make_broker, confined_mosquitto, caplog):
    with make_broker() as broker:
        assert broker.name == "amqtt"
        assert admitted(broker.address)
    assert "Unable to open config file" in caplog.text


def test_with_no_stand_in_that_is_an_error(make_broker, confined_mosquitto, monkeypatch):
    monkeypatch.setattr(programs, "find_spec", lambda name: None)
    with (
        pytest.raises(PfahlerError, match=r"did not start.*Unable to open config file.\n.*AppArmor"),
        make_broker(),
    ):
        pass


def test_without_mosquitto_no_network_is_served(make_broker, no_mosquitto):
    with pytest.raises(PfahlerError, match="apt install mosquitto"):
        make_broker(host="0.0.0.0")


def test_a_host_that_is_no_name_is_explained(make_broker):
    with pytest.raises(PfahlerError, match="is not an address of this machine"):
        make_broker(host="two..dots")


def test_mosquitto_is_found_where_an_ordinary_user_has_no_path(monkeypatch):
    need("mosquitto")
    monkeypatch.setenv("PATH", "/nowhere")
    assert programs.find_mosquitto().endswith("sbin/mosquitto")


def test_a_burst_waits_for_a_hub_that_is_busy(make_broker):
    need("mosquitto")
    burst = ["pfahler/nodes/wand/report"] * 3000
    with make_broker() as broker, Peer(broker.address) as hub, Peer(broker.address_for("wand")) as wand:
        hub.listen("#").fall_silent()
        wand.say(*burst, "pfahler/nodes/wand/status")
        hub.wake()
        assert hub.heard_before("pfahler/nodes/wand/status") == burst


def test_a_long_report_reaches_the_hub_but_a_huge_one_does_not(make_broker):
    need("mosquitto")
    with make_broker() as broker, Peer(broker.address) as hub, Peer(broker.address_for("wand")) as wand:
        hub.listen("#")
        wand.say("pfahler/nodes/wand/report", payload=bytes(100_000))
        wand.say("pfahler/nodes/wand/status", payload=bytes(300_000))
        hub.say("the-end")
        assert hub.heard_before("the-end") == ["pfahler/nodes/wand/report"]


def test_amqtt_sends_small_messages_at_once(monkeypatch):
    async def nodelay_of_a_connection():
        found = asyncio.get_running_loop().create_future()

        async def connected(_broker, _reader, writer, listener_name):
            found.set_result(
                writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
            )
            writer.close()

        monkeypatch.setattr(stand_in.Broker, "stream_connected", connected)
        port = free_port()
        broker = await stand_in.serve("127.0.0.1", port)
        with socket.create_connection(("127.0.0.1", port)):
            await found
        await broker.shutdown()
        return found.result()

    assert asyncio.run(nodelay_of_a_connection())


def test_a_client_gets_only_the_retained_messages_that_it_asks_for(program, make_broker):
    with make_broker() as broker, Peer(broker.address) as first:
        first.listen("one").say("one", retain=True)
        with Peer(broker.address) as second:
            second.listen("two").say("two")
            assert second.heard_before("two") == []
            second.listen("one")
            until(lambda: "one" in second.heard, "the retained message")
