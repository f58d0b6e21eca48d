"""Debian's Firefox and WebKit. Playwright drives only its own builds of them, so this speaks WebDriver.

WebKit takes its commands over HTTP. Firefox takes the same ones over a socket, as Marionette.
"""

import json
import os
import signal
import socket
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.parts import free_port, need, until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
ROUTES = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
}


class DriverError(Exception):
    pass


class Driver:
    """`command(name, **arguments)` is a WebDriver command, by its name in Marionette."""

    def __init__(self, process, command):
        self._process = process
        self.command = command

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=list(arguments))

    @contextmanager
    def frozen(self):
        """No script or timer runs, as while a phone's screen is locked."""
        os.killpg(self._process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self._process.pid, signal.SIGCONT)


@contextmanager
def _running(command, home, port, **environment):
    with (home / "browser.log").open("wb") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **environment}
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        yield process, until(lambda: _connect(port), f"{command[0]} to listen", 90)
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _connect(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=90)
    return None


@contextmanager
def firefox(home, proxy_port):
    port = free_port()
    settings = {"marionette.port": port, "network.proxy.type": 1, "network.trr.mode": 5}
    for scheme in ("http", "ssl"):
        settings |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": proxy_port}
    settings |= {
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.connectivity-service.enabled": False,
        "network.captive-portal-service.enabled": False,
        "dom.security.https_first": False,
        # As many as with no proxy.
        "network.http.max-persistent-connections-per-proxy": 6,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (home / "user.js").write_text("".join(lines))
    program = [need("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", str(home)]
    with (
        _running(program, home, port) as (process, connection),
        connection,
        connection.makefile("rb") as wire,
    ):

        def read():
            return json.loads(wire.read(int(b"".join(iter(lambda: wire.read(1) or b":", b":")))))

        def command(name, **arguments):
            message = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, answer = read()
            if error:
                raise DriverError(error["message"])
            return (answer or {}).get("value")

        read()
        command("NewSession")
        yield Driver(process, command)


@contextmanager
def webkit(home, proxy_port):
    port, browser = free_port(), next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if browser is None:
        pytest.skip("needs WebKit: sudo apt install webkit2gtk-driver xvfb")
    program = [need("xvfb-run"), "--auto-servernum", need("WebKitWebDriver"), f"--port={port}"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path, body):
        request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode())
        try:
            with opener.open(request, timeout=90) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise DriverError(error.read().decode()) from None

    with _running(program, home, port, WEBKIT_DISABLE_COMPOSITING_MODE="1") as (process, connection):
        connection.close()
        wanted = {
            "proxy": {"proxyType": "manual", "httpProxy": f"127.0.0.1:{proxy_port}"},
            "webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation"]},
        }
        session = post("session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

        def command(name, **arguments):
            return post(f"session/{session}/{ROUTES[name].format_map(arguments)}", arguments)

        yield Driver(process, command)
