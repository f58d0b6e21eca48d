"""Hubs for tests: on a virtual clock with no network, running in this process, or as the real command."""

import json
import os
import signal
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager

from hub.app.maintenance import Maintenance
from hub.app.running import running_hub
from hub.app.whole_hub import Hub
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.clock import Clock
from hub.referee.source import open_round
from hub.rules.viewer import Viewer
from hub.settings import Settings
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore
from hub.web.app import create_app
from hub.web.streams import Streams
from hub.web.views import Views
from props.broker import BrokerAddress
from props.gamefile import read_game
from props.protocol import Topics
from tests.parts import PFAHLER, ROOT, free_port, until

GAMES = ROOT / "tests" / "games"
SMALL, EXTENDED, SHIP = (GAMES / f"{name}.toml" for name in ("small", "small-extended", "ship"))
TOKEN = "the-game-masters-token"


def viewer(who):
    """`gm`, `host`, `screen`, or a player's id."""
    return Viewer(who) if who in ("gm", "host", "screen") else Viewer("player", who)


class Kernel:
    """A machine's clock, which moves only when told."""

    def __init__(self, boot="first boot", seconds=1000.0):
        self.boot, self.seconds = boot, seconds

    def clock(self):
        return Clock(lambda: self.seconds, self.boot)


class DeskHub:
    """The real referee, journal and app on a virtual clock. No thread runs, and nothing is connected."""

    def __init__(self, game, data, kernel=None, on_change="stop", **settings):
        self.kernel = kernel or Kernel()
        rounds = Rounds(data)
        data.mkdir(parents=True, exist_ok=True)
        self.referee = open_round(rounds, read_game(game), on_change, self.kernel.clock())
        notices = Notices(self.referee.clock.now)
        gateway = Gateway(self.referee, notices, BrokerAddress("127.0.0.1", 0), Topics())
        self.hub = Hub(
            Settings(game, data, token=TOKEN, **settings),
            rounds,
            SecretStore(data),
            self.referee,
            notices,
            gateway,
        )
        self.chores = Maintenance(self.referee, rounds, self.hub.secret_store, notices, gateway)
        self.streams = Streams(Views(self.referee, notices, gateway))
        self.app = create_app(self.hub.parts, self.streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.referee.close()

    def wait(self, seconds):
        self.kernel.seconds += seconds

    def fill_the_disk(self):
        """Returns what frees it again. The drill fills a real one."""
        database = self.referee.journal._db
        database.execute("PRAGMA query_only = ON")
        return lambda: database.execute("PRAGMA query_only = OFF")

    def client(self, who="gm"):
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.hub.token(viewer(who))}"
        return client

    def do(self, action, /, **fields):
        return self.referee.submit({"do": action, **fields}).verdict


def answering_nothing(hub):
    """A context in which every input waits, as behind a slow disk."""
    return hub.referee._queue.paused()


class Api:
    """A hub's HTTP API, over a real connection."""

    _opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def __init__(self, url, token=TOKEN):
        self.url, self.token = url, token

    def open(self, path, body=None, headers=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            **(headers or {}),
        }
        try:
            return self._opener.open(urllib.request.Request(self.url + path, data, headers), timeout=30)
        except urllib.error.HTTPError as error:
            return error

    def request(self, path, body=None, headers=None):
        with self.open(path, body, headers) as response:
            return response.status, json.load(response)

    def get(self, path):
        status, answer = self.request(path)
        assert status == 200, answer
        return answer

    def do(self, action, /, **fields):
        status, verdict = self.request("/api/actions", {"do": action, **fields})
        assert status == 200, verdict
        return verdict

    def state(self):
        return self.get("/api/state")

    def journal(self):
        entries = []
        while page := self.get(f"/api/journal?after={len(entries)}")["entries"]:
            entries += page
        return entries

    def alerts(self):
        return {alert["code"] for alert in self.state()["alerts"]}

    def is_healthy(self):
        try:
            return self.request("/healthz")[0] == 200
        except OSError:
            return False


@contextmanager
def live_hub(game, data, broker=None, **settings):
    """A whole hub on threads of this process. With no broker's address it starts its own."""
    settings = {"port": 0, "broker_port": 0, "token": TOKEN, **settings}
    with running_hub(Settings(game, data, broker=broker, **settings)) as hub:
        until(lambda: hub.gateway.link.subscribed, "the hub to subscribe")
        yield hub


class HubProcess(Api):
    """`pfahler hub` as its own process. With no broker's URL it starts its own, on `broker_port`."""

    def __init__(self, game, data, broker=None, *flags, env=None, program=PFAHLER):
        self.port, self.broker_port, self.data = free_port(), free_port(), data
        super().__init__(f"http://127.0.0.1:{self.port}")
        where = ["--broker", broker] if broker else ["--broker-port", str(self.broker_port)]
        self.command = [
            *program,
            "hub",
            str(game),
            "--data",
            str(data),
            "--port",
            str(self.port),
            *where,
            *flags,
        ]
        self.env = {**os.environ, "PFAHLER_TOKEN": TOKEN, **(env or {})}
        self.log = data.with_name(f"{data.name}.log")
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self, wait=True):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log, cwd=ROOT)
        if wait:
            until(lambda: self.process.poll() is not None or self.is_healthy(), "the hub to start", 60)
            assert self.process.poll() is None, self.log.read_text()
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)
