"""Serving phones: with no Mosquitto, over HTTPS, and behind a proxy."""

import http.client
import json
import socket
import ssl
import subprocess

import pytest
from click.testing import CliRunner
from flask import Flask, request

from hub.app.commands import main
from hub.app.running import running_hub
from hub.app.tls import serving_tls, tls_context
from hub.settings import Settings
from hub.starter import starter_of
from props.errors import PfahlerError
from tests.hubs import SMALL, TOKEN, Api, live_hub
from tests.parts import need, until


@pytest.fixture
def by_phone(tmp_path):
    (tmp_path / "game.toml").write_text(starter_of("psychostalker").write(None, 3, 0), encoding="utf-8")
    return tmp_path / "game.toml"


@pytest.fixture
def no_mosquitto(monkeypatch):
    monkeypatch.setattr("hub.mqtt.broker.programs.find_mosquitto", lambda: None)
    monkeypatch.setattr("props.discovery._interfaces", list)


@pytest.mark.slow
def test_phones_are_served_with_no_mosquitto(by_phone, tmp_path, no_mosquitto):
    with live_hub(by_phone, tmp_path / "data", host="0.0.0.0") as hub:
        api = Api(f"http://127.0.0.1:{hub.settings.port}")
        assert api.do("start")["ok"]
        assert (api.is_healthy(), api.alerts()) == (True, set())
        assert hub.broker.address.host == "127.0.0.1"


@pytest.mark.slow
def test_a_game_with_nodes_says_in_the_browser_how_to_get_it(tmp_path, no_mosquitto):
    with live_hub(SMALL, tmp_path / "data", host="0.0.0.0") as hub:
        api = Api(f"http://127.0.0.1:{hub.settings.port}")
        until(lambda: "no_mosquitto" in api.alerts(), "the alert")
        assert all("apt install mosquitto" in api.open(path).read().decode() for path in ("/", "/doctor"))


def test_a_busy_broker_port_stops_only_a_game_with_nodes(by_phone, tmp_path, monkeypatch):
    monkeypatch.setattr("hub.mqtt.broker.listener.PORT_PATIENCE_S", 0)
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with live_hub(by_phone, tmp_path / "data", broker_port=busy) as hub:
            assert Api(hub.url).is_healthy()
        settings = Settings(SMALL, tmp_path / "other", port=0, broker_port=busy)
        with pytest.raises(PfahlerError, match="is in use"), running_hub(settings):
            pass


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "hub.pem"
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=hub"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path.with_suffix(".key"), "-out", path]
    subprocess.run([need("openssl"), *making.split(), *names], check=True, capture_output=True)
    return path


def https(port, pem, **more):
    context = ssl.create_default_context(cafile=pem)
    return http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=30, **more)


def test_https_signs_in_with_a_secure_cookie_and_streams_a_call_for_help(pem, tmp_path, mosquitto):
    with live_hub(SMALL, tmp_path / "data", mosquitto.address, cert=pem, key=pem.with_suffix(".key")) as hub:
        phone, screen = https(hub.settings.port, pem), https(hub.settings.port, pem)
        phone.request("GET", f"/in/{TOKEN}")
        with phone.getresponse() as answer:
            answer.read()
            cookie = answer.headers["Set-Cookie"]
        assert "; Secure" in cookie
        headers = {"Cookie": cookie.partition(";")[0]}
        screen.request("GET", "/api/stream", headers=headers)
        stream = screen.getresponse()
        phone.request("POST", "/api/actions", json.dumps({"do": "help", "player": "ana"}), headers)
        assert json.load(phone.getresponse())["code"] == "help"
        assert any(b"calls for help" in line for line in stream)
    phone.close()
    screen.close()


def test_over_https_the_app_sees_the_true_sender(pem):
    app = Flask(__name__)
    app.get("/")(lambda: f"{request.scheme} {request.remote_addr}")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        serving_tls(app, listener, tls_context(pem, pem.with_suffix(".key"))),
        socket.create_connection(listener.getsockname()) as mistaken,
    ):
        mistaken.sendall(b"GET / HTTP/1.0\r\n\r\n")
        phone = https(listener.getsockname()[1], pem, source_address=("127.0.0.9", 0))
        phone.request("GET", "/")
        assert phone.getresponse().read() == b"https 127.0.0.9"
        phone.close()


@pytest.mark.parametrize("behind_proxy", [True, False])
def test_a_proxys_headers_count_only_when_asked_for(tmp_path, mosquitto, behind_proxy):
    with live_hub(SMALL, tmp_path / "data", mosquitto.address, behind_proxy=behind_proxy) as hub:
        proxy = http.client.HTTPConnection("127.0.0.1", hub.settings.port, timeout=30)
        proxy.request("GET", f"/in/{TOKEN}", headers={"X-Forwarded-Proto": "https"})
        assert ("; Secure" in proxy.getresponse().headers["Set-Cookie"]) == behind_proxy
        proxy.close()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--cert PEM", "give the name that it is for"),
        ("--cert PEM --url https://hub.example", "cannot be used for HTTPS"),
        ("--key PEM", "goes with --cert"),
        ("--behind-proxy", "give the proxy's address"),
        ("--behind-proxy --url https://hub.example --host 0.0.0.0", "Leave --host out"),
    ],
)
def test_a_wrong_set_of_flags_is_refused_before_anything_is_stored(pem, tmp_path, flags, said, monkeypatch):
    monkeypatch.setattr("hub.app.commands.hub.take_over_process", lambda: None)
    arguments = ["hub", str(SMALL), "--data", str(tmp_path / "data"), "--port", "0"]
    result = CliRunner().invoke(main, [*arguments, *flags.replace("PEM", str(pem)).split()])
    assert (result.exit_code, said in " ".join(result.stderr.split())) == (2, True), result.stderr
    assert not list(tmp_path.glob("data/rounds/*"))
