import signal
import socket
import subprocess

import psutil
import pytest

from tests.hubs import SMALL, Api, HubProcess
from tests.parts import PFAHLER, until


@pytest.mark.slow
def test_a_killed_hub_goes_on_with_the_same_game(tmp_path):
    with HubProcess(SMALL, tmp_path / "data") as hub:
        hub.do("start")
        hub.do("tap", node="door-101", tag="key-bronze")
        before = hub.state()
        hub.kill()
        after = hub.start().state()
    assert after.pop("t") > before.pop("t")
    assert after == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_with_a_stream_open_and_leaves_no_process(tmp_path, how):
    with HubProcess(SMALL, tmp_path / "data") as hub, hub.open("/api/stream"):
        children = psutil.Process(hub.process.pid).children(recursive=True)
        assert (hub.stop(how), bool(children)) == (0, True)
    assert not psutil.wait_procs(children, timeout=10)[1]
    assert "Traceback" not in hub.log.read_text()


def test_with_no_token_given_it_prints_a_link_that_signs_in(tmp_path, mosquitto):
    with HubProcess(SMALL, tmp_path / "data", mosquitto.url, env={"PFAHLER_TOKEN": ""}) as hub:
        until(lambda: "Ctrl-C" in hub.log.read_text())
        token = hub.log.read_text().split("/in/")[1].split()[0]
        assert (hub.request("/api/state")[0], Api(hub.url, token).state()["viewer"]["role"]) == (401, "gm")


@pytest.mark.slow
def test_health_follows_the_broker(tmp_path, mosquitto):
    with HubProcess(SMALL, tmp_path / "data", mosquitto.url) as hub:
        mosquitto.kill()
        until(lambda: "no_broker" in hub.alerts())
        assert hub.request("/healthz")[0] == 503
        mosquitto.start()
        until(lambda: hub.is_healthy() and not hub.alerts())


@pytest.mark.slow
def test_a_second_hub_on_the_same_directory_is_turned_away(tmp_path, mosquitto):
    with HubProcess(SMALL, tmp_path / "data", mosquitto.url) as hub:
        second = subprocess.run(hub.command, capture_output=True, text=True, timeout=60)
        assert (second.returncode, "Another hub is already running" in second.stderr) == (2, True)
        assert hub.do("start")["ok"]


def test_a_busy_port_is_explained_and_no_game_is_begun(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = str(other.getsockname()[1])
        command = [*PFAHLER, "hub", SMALL, "--data", tmp_path, "--port", port]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, f"Port {port} is in use" in result.stderr) == (2, True)
    assert not (tmp_path / "rounds").exists()


def test_an_address_with_no_scheme_still_makes_links_that_a_phone_can_open(tmp_path):
    with HubProcess(SMALL, tmp_path / "data", None, "--url", "hub.example:8080/") as hub:
        assert hub.get("/api/links")["ana"]["url"].startswith("http://hub.example:8080/in/")


def test_a_certificate_with_no_tls_is_not_passed_over(tmp_path):
    command = [*PFAHLER, "hub", SMALL, "--data", tmp_path, "--port", "0", "--ca-file", "ca.pem"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "mqtts://" in result.stderr) == (2, True)
