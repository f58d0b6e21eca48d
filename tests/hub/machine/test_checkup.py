import json
import socket
import sys
import time

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.machine import checkup, firewall, power
from hub.machine.power import Battery
from tests.hubs import SMALL, DeskHub
from tests.network import two_machines
from tests.parts import PFAHLER, free_port


def doctor(data, *flags):
    ports = ["--port", free_port(), "--broker-port", free_port()]
    result = CliRunner().invoke(main, ["doctor", "--json", *map(str, ["--data", data, *ports, *flags])])
    return result.exit_code, {finding["code"]: finding for finding in json.loads(result.stdout)["findings"]}


@pytest.mark.parametrize(("flag", "code"), [("--port", "port"), ("--broker-port", "broker_port")])
def test_a_busy_port_is_a_problem_with_its_fix(tmp_path, flag, code, monkeypatch):
    monkeypatch.setattr("hub.mqtt.broker.listener.PORT_PATIENCE_S", 0)
    assert doctor(tmp_path)[1][code]["level"] == "ok"
    with socket.create_server(("127.0.0.1", 0)) as other:
        status, found = doctor(tmp_path, flag, other.getsockname()[1])
    assert (status, found[code]["level"]) == (1, "problem")
    assert flag in found[code]["fix"]


def test_it_makes_no_data_directory(tmp_path):
    assert doctor(tmp_path / "not" / "yet")[1]["disk"]["level"] in ("ok", "warning")
    assert list(tmp_path.iterdir()) == []


def test_a_changed_address_voids_the_printed_codes(tmp_path):
    printing = ["print", SMALL, "-o", tmp_path / "a.pdf", "--data", tmp_path, "--only", "badges"]
    assert CliRunner().invoke(main, [*map(str, printing), "--url", "192.0.2.7:8080"]).exit_code == 0
    assert doctor(tmp_path, "--url", "192.0.2.7:8080")[1]["address"]["level"] == "ok"
    found = doctor(tmp_path, "--url", "192.0.2.8:8080")[1]["address"]
    assert found["level"] == "problem"
    assert "lead to http://192.0.2.7:8080, but the hub is now at http://192.0.2.8:8080" in found["message"]


def test_a_slow_disk_and_a_cloud_folder_are_named(tmp_path, monkeypatch):
    (cloud := tmp_path / "OneDrive - Club").mkdir()
    monkeypatch.setattr(checkup, "SLOW_SYNC_MS", 10**6)
    assert (checkup.disk(tmp_path).level, "cloud" in checkup.disk(cloud).message) == ("ok", True)
    monkeypatch.setattr(checkup, "SLOW_SYNC_MS", 5)
    monkeypatch.setattr(checkup, "sync", lambda _: time.sleep(0.006))
    assert "The disk is slow" in checkup.disk(tmp_path).message


@pytest.mark.parametrize(
    ("battery", "awake", "level"),
    [
        (None, False, "ok"),
        (Battery(10, True), True, "ok"),
        (Battery(90, True), False, "warning"),
        (Battery(90, False), True, "warning"),
        (Battery(20, False), True, "problem"),
    ],
)
def test_the_battery(monkeypatch, battery, awake, level):
    monkeypatch.setattr(power, "battery", lambda: battery)
    assert checkup.battery(awake).level == level


@pytest.mark.parametrize(
    ("platform", "said", "fix"),
    [
        ("win32", "Public\r\n", "Private network"),
        ("win32", "Private\r\n", "Allow an app"),
        ("win32", "", None),
        ("darwin", "Firewall is enabled. (State = 1)", "System Settings"),
        ("darwin", "Firewall is blocking all non-essential incoming connections. (State = 2)", "Block all"),
        ("darwin", "Firewall is disabled. (State = 0)", None),
        ("linux", "active\n", "--add-port=8080/tcp"),
        ("linux", "inactive\n", None),
    ],
)
def test_each_systems_firewall(monkeypatch, tmp_path, platform, said, fix):
    monkeypatch.setattr(firewall, "UFW_SETTINGS", tmp_path / "none")
    monkeypatch.setattr(firewall, "_ask", lambda *_: said)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = checkup.firewall([8080])
    assert (found.level, (fix or "") in found.fix) == ("warning" if fix else "ok", True)


def test_ufw(monkeypatch, tmp_path):
    monkeypatch.setattr(firewall, "UFW_SETTINGS", tmp_path / "ufw.conf")
    firewall.UFW_SETTINGS.write_text("# Set to yes to start on boot.\nENABLED=yes\n")
    assert "sudo ufw allow 8080/tcp; sudo ufw allow 5353/udp" in checkup.firewall([8080]).fix
    assert checkup.firewall([8080], is_reached=True).level == "ok"


KNOCK = """
import socket, time
while True:
    try:
        with socket.create_connection(("192.168.8.2", 8080)) as line:
            line.sendall(b"GET / HTTP/1.0\\r\\n\\r\\n")
            answer = line.makefile().read()
        print(answer)
        break
    except OSError:
        time.sleep(0.1)
"""


@pytest.mark.slow
def test_it_waits_for_a_phone(tmp_path):
    with two_machines() as (laptop, phone):
        laptop.plug("wlan0", "192.168.8.2", phone, "192.168.8.50")

        def phones(waiting):
            return next(it for it in json.loads(waiting.stdout.read())["findings"] if it["code"] == "phones")

        command = [*PFAHLER, "doctor", "--json", "--data", tmp_path, "--wait"]
        nobody = phones(laptop.start(*command, 1))
        assert (nobody["level"], "isolation" in nobody["fix"]) == ("problem", True)
        waiting = laptop.start(*command, 60)
        assert "This phone gets through" in phone.python(KNOCK)
        assert phones(waiting)["message"] == "A device at 192.168.8.50 has got through."


def test_the_page_sees_a_phone_get_through(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as hub:
        assert "Only this computer can connect" in hub.client().get("/doctor").text
        assert 'href="/doctor"' in hub.client().get("/setup").text
        assert hub.client("ana").get("/doctor").status_code == 403
    with DeskHub(SMALL, tmp_path / "data", host="0.0.0.0") as hub:
        assert "No phone has got through yet" in hub.client().get("/doctor").text
        hub.app.test_client().get("/in", environ_base={"REMOTE_ADDR": "192.0.2.50"})
        assert "A device at 192.0.2.50 has got through" in hub.client().get("/doctor").text
