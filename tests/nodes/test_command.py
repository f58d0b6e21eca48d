import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.firmware.micro.interpreter import need_micropython
from tests.nodes.process import PFAHLER_NODE, VirtualNode
from tests.parts import ROOT, free_port, until

NO_BROKER = ["--id", "door-101", "--broker", f"mqtt://127.0.0.1:{free_port()}"]


def run(*arguments):
    return subprocess.run([*PFAHLER_NODE, *arguments], capture_output=True, text=True, cwd=ROOT, timeout=60)


def test_a_virtual_node_takes_lines_and_prints_signals(broker, played_hub, tmp_path):
    with VirtualNode(tmp_path, "--id", "Door-101", "--broker", broker.url) as node:
        node.prints("light locked")
        node.type(
            b"\xef\xbb\xbf04:a2:3b:1a\r\n\nbanana\n\xff\n" + b"A" * 5000 + b"\nA0 00 00 01 FAR\npress\nopen"
        )
        node.process.stdin.close()
        until(lambda: any(report["type"] == "contact" for report in played_hub.reports))
        node.prints("flash yes")
        node.process.send_signal(signal.SIGTERM)
        assert node.process.wait() == 0
    heard = {
        report["seq"]: (report["type"], report.get("uid"), report.get("side"))
        for report in played_hub.reports
    }
    assert list(heard.values()) == [
        ("tap", "04A23B1A", "near"),
        ("tap", "A0000001", "far"),
        ("button", None, None),
        ("contact", None, None),
    ]
    assert node.lines[:3] == ["light no-hub", "light locked", "flash read"]
    assert 'line 3: "banana" is not a UID' in node.log
    assert "Traceback" not in node.log


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--micro"]], ids=("pi", "board"))
def test_a_virtual_node_holds_tags_and_prints_its_relay(broker, played_hub, tmp_path, flags):
    def held():
        return list({each["seq"]: each["uids"] for each in played_hub.reports if "uids" in each}.values())

    need_micropython()
    played_hub.tell("ready", holding=True, relay=True)
    with VirtualNode(tmp_path, "--id", "door-101", "--broker", broker.url, *flags) as node:
        until(lambda: held() == [[]], "the empty reader", 120)
        node.type("put A0000001\nput A0000001\nPUT a0:00:00:02\ntake A0000001")
        until(lambda: held() == [[], ["A0000001"], ["A0000001", "A0000002"], ["A0000002"]])
        node.prints("relay on")
        played_hub.tell("help", relay=True)
        node.prints("relay off")
    assert {each["uid"] for each in played_hub.reports if "uid" in each} == {"A0000001", "A0000002"}


def test_a_killed_node_leaves_its_will_and_its_taps(broker, played_hub, tmp_path):
    with VirtualNode(tmp_path, *NO_BROKER) as node:
        node.type("A0000001")
        node.prints("flash saved")
    assert "No broker listens" in node.log
    with VirtualNode(tmp_path, "--id", "door-101", "--broker", broker.url):
        until(lambda: played_hub.reports)
    until(lambda: played_hub.statuses[-1]["online"] is False)
    assert played_hub.statuses[-1]["boot"] == played_hub.statuses[0]["boot"] != played_hub.reports[0]["boot"]
    assert played_hub.reports[0]["uid"] == "A0000001"


def test_ctrl_c_ends_it_cleanly_while_it_waits_for_a_line(tmp_path):
    with VirtualNode(tmp_path, *NO_BROKER) as node:
        node.prints("light no-hub")
        node.process.send_signal(signal.SIGINT)
        assert node.process.wait() == 0


def test_two_nodes_cannot_share_a_folder(tmp_path):
    with VirtualNode(tmp_path, *NO_BROKER) as node:
        node.prints("light no-hub")
        second = run("run", "--virtual", "--data", tmp_path / "data", *NO_BROKER)
    assert second.returncode == 2
    assert "another node is using this folder" in second.stderr


@pytest.mark.skipif(Path("/dev/spidev0.0").exists(), reason="needs a machine with no SPI")
def test_a_node_never_falls_back_to_simulation(tmp_path):
    result = run("run", "--data", tmp_path, *NO_BROKER)
    assert (result.returncode, result.stdout) == (2, "")
    assert "dtparam=spi=on" in result.stderr
    assert "--virtual" in result.stderr


def test_systemd_hears_of_a_node_that_has_no_broker_yet(tmp_path):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.settimeout(30)
        unit = {"NOTIFY_SOCKET": f"{folder}/notify", "WATCHDOG_USEC": "400000"}
        with VirtualNode(tmp_path, *NO_BROKER, env=unit):
            assert [systemd.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_a_node_with_no_hardware_loads_no_driver():
    script = (
        "import sys, nodes.cli, nodes.simulated; print(*{'mfrc522', 'gpiozero', 'spidev'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "\n"
