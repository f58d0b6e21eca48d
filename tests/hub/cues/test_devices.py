"""OSC and DMX, sent to receivers that listen on loopback."""

import queue
import socket
import struct

import pytest
import sacn
from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer

from hub.cues.dmx import REFRESH_S


class ArtNetNode:
    """Reads ArtDmx packets by the offsets in the Art-Net 4 specification."""

    def __init__(self, listener):
        self.listener = listener
        self.to = f"127.0.0.1:{listener.getsockname()[1]}"

    def frames(self):
        """The universe and the first four channels of each frame since the last call."""
        self.listener.sendto(b"mark", self.listener.getsockname())
        found = []
        while (packet := self.listener.recv(1024)) != b"mark":
            assert packet[:12] == b"Art-Net\0\x00\x50\x00\x0e"
            assert struct.unpack(">H", packet[16:18])[0] == len(packet[18:]) == 512
            found.append((int.from_bytes(packet[14:16], "little"), list(packet[18:22])))
        return found

    def levels(self):
        return self.frames()[-1][1]


@pytest.fixture
def node():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(30)
        yield ArtNetNode(listener)


@pytest.fixture
def lit(theatre, node):
    where = f'to = "{node.to}", universe = 300'
    levels = "channels = { 1-2 = 200 }, on_help = { 3 = 255 }"
    return theatre(f"""
dusk = {{ verdict = "killed", fade_s = 4, dmx = {{ {where}, {levels} }} }}
fog = {{ dmx = {{ {where}, channels = {{ 2 = 10, 4 = 99 }}, seconds = 2 }} }}
""")


def test_artnet_fades_and_is_then_kept_alive(lit, node):
    lit.wait(1)
    assert node.frames() == []
    lit.do("kill", player="ana")
    lit.wait(1)
    assert node.frames()[-1] == (300, [50, 50, 0, 0])
    lit.wait(4)
    assert node.levels() == [200, 200, 0, 0]
    lit.wait(REFRESH_S * 4)
    assert [levels for _, levels in node.frames()] == [[200, 200, 0, 0]] * 3


@pytest.mark.parametrize("end", [lambda night: night.wait(2), lambda night: night.stage.stop()])
def test_timed_channels_go_back_to_what_they_were(lit, node, end):
    lit.do("kill", player="ana")
    lit.wait(4)
    for _ in range(2):
        lit.stage.fire_by_hand("fog")
    lit.stage.work()
    assert node.levels() == [200, 10, 0, 99]
    end(lit)
    lit.stage.work()
    assert node.levels() == [200, 200, 0, 0]


def test_help_sets_the_named_levels_at_once_and_holds_them_over_a_stop_and_a_restart(lit, node):
    lit.do("kill", player="ana")
    lit.stage.fire_by_hand("fog")
    lit.wait(1)
    node.frames()
    lit.do("help", player="ben")
    assert node.levels() == [0, 0, 255, 0]
    lit.stage.stop()
    lit.wait(5)
    assert {tuple(levels) for _, levels in node.frames()} == {(0, 0, 255, 0)}
    with lit.restarted() as again:
        assert node.levels() == [0, 0, 255, 0]
        again.stage.close()


def test_sacn_reaches_a_receiver(theatre):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    receiver, heard = sacn.sACNreceiver(bind_address="127.0.0.1", bind_port=port), queue.Queue()
    receiver.register_listener("universe", lambda packet: heard.put(packet.dmxData[-2:]), universe=1)
    receiver.start()
    try:
        dmx = f'to = "localhost:{port}", protocol = "E1.31", '
        dmx += "channels = { 512 = 7 }, on_help = { 511 = 255 }"
        night = theatre(f'red = {{ verdict = "killed", dmx = {{ {dmx} }} }}')
        night.do("kill", player="ana")
        assert heard.get(timeout=30) == (0, 7)
        night.do("help", player="ben")
        assert heard.get(timeout=30) == (255, 0)
    finally:
        receiver.stop()


def test_osc_reaches_a_server_and_is_told_of_help_once(theatre):
    heard, dispatcher = [], Dispatcher()
    dispatcher.set_default_handler(lambda *message: heard.append(message))
    with BlockingOSCUDPServer(("127.0.0.1", 0), dispatcher) as server:
        server.timeout = 30
        osc = f'to = "127.0.0.1:{server.server_address[1]}", address = "/cue/1", on_help = "/panic"'
        night = theatre(f'go = {{ verdict = "killed", osc = {{ {osc}, args = [1, 0.5, "Zoë", true] }} }}')
        night.do("kill", player="ana")
        night.do("help", player="ben")
        night.wait(1)
        night.do("all_clear")
        night.stage.fire_by_hand("go")
        for _ in range(3):
            server.handle_request()
    go = ("/cue/1", 1, 0.5, "Zoë", True)
    assert heard == [go, ("/panic",), go]


def test_a_network_that_refuses_raises_an_alert_until_it_is_back(lit, node, monkeypatch):
    def refuse(*_):
        raise OSError(101, "Network is unreachable")

    def alerts():
        return [notice["message"] for notice in lit.hub.notices.standing()]

    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "sendto", refuse)
        lit.do("help", player="ben")
    assert "cannot send to 127.0.0.1 (Network is unreachable)" in alerts()[0]
    lit.wait(1)
    assert (node.levels(), alerts()) == ([0, 0, 255, 0], [])
