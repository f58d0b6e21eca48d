"""One game over real processes, with players who keep tapping whatever happens."""

import json
import secrets
import subprocess
import sys
import threading
import time
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from itertools import zip_longest
from random import Random

from props.broker import new_client
from props.gamefile import read_game
from tests.drills.disk import small_disk
from tests.drills.door import Door
from tests.drills.proxy import Proxy
from tests.firmware.micro.interpreter import need_micropython
from tests.hubs import EXTENDED, HubProcess
from tests.mosquitto import Mosquitto
from tests.nodes.process import PFAHLER_NODE
from tests.parts import PFAHLER, ROOT, until

# No glove, and no stalker's tag: the game must not end by itself.
NODES = ("door-101", "door-201", "exit-east", "landing", "wand")
ON_BOARDS = ("door-201", "landing")
"""These run the microcontroller's program, in MicroPython."""
TAGS = ("key-bronze", "key-silver", "key-gold", "ball-1", "ana", "ben", "cho")
TAPS_A_SECOND = 15
PATIENCE_S = 20


class DrillError(Exception):
    """The product broke a promise."""


class Night:
    def __init__(self, folder, seed, without=None):
        self.folder, self.dice = folder, Random(seed)
        self.sent = []
        """The lines that the game master's own inputs were answered with."""
        self.overheard = deque(maxlen=200)
        sabotaged = [sys.executable, "-m", "tests.drills.sabotage", without]
        self._hub_program = sabotaged if without == "deduplication" else PFAHLER
        self._node_program = sabotaged if without == "outbox" else PFAHLER_NODE
        self._on_boards = () if without == "outbox" else ON_BOARDS
        self._players_dice = Random(f"players {seed}")
        self._tapping, self._over = threading.Lock(), threading.Event()
        tagged = read_game(EXTENDED).game.tagged
        self.uids = [tagged[thing][1].tags[0] for thing in TAGS]

    def __enter__(self):
        need_micropython()
        with ExitStack() as stack:
            self.disk = stack.enter_context(small_disk(self.folder / "disk"))
            self.broker = stack.enter_context(Mosquitto())
            self.hub_link = stack.enter_context(Proxy(self.broker.port))
            self.hub = HubProcess(EXTENDED, self.disk / "data", self.hub_link.url, program=self._hub_program)
            self.hub.log = self.folder / "hub.log"
            stack.enter_context(self.hub)
            links = [stack.enter_context(Proxy(self.broker.port)) for _ in NODES]
            self.doors = [
                stack.enter_context(
                    Door(
                        name, self._node_program, link, self.folder, *["--micro"] * (name in self._on_boards)
                    )
                )
                for name, link in zip(NODES, links, strict=True)
            ]
            self.bystander = stack.enter_context(self._overhearing())
            # A board's program is built at its start, which on a busy machine outlasts `PATIENCE_S`.
            until(lambda: all(door.light for door in self.doors), "the nodes to start", 120)
            self.send({"do": "start"})
            self.settle()
            players = threading.Thread(target=self._keep_tapping, daemon=True)
            players.start()
            stack.callback(players.join)
            stack.callback(self._over.set)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def keep(self, resource):
        return self._stack.enter_context(resource)

    def send(self, given):
        """As the dashboard does: again and again under one key, until there is an answer."""
        key = {"Idempotency-Key": secrets.token_hex()}

        def answer():
            try:
                status, verdict = self.hub.request("/api/actions", given, key)
            except (OSError, HTTPException, ValueError):
                return None
            return verdict if status == 200 else None

        self.sent.append(until(answer, f"an answer to {given}", 60)["line"])

    def settle(self):
        """Hold the players still. Returns the seconds until all taps are in and every LED is right."""
        with self._tapping:
            began = time.monotonic()
            while faults := [*self._wrong_taps(), *self._wrong_lights()]:
                if time.monotonic() - began > PATIENCE_S or any("twice" in fault for fault in faults):
                    raise DrillError("; ".join(faults))
                time.sleep(0.03)
            return time.monotonic() - began

    def finish(self):
        """End the game, and hold the journal against what was done and against a replay of itself."""
        self._over.set()
        self.send({"do": "end"})
        self.settle()
        journal, state, export = until(self._records_of_one_moment, "the journal to stand still", 60)
        if [entry["line"] for entry in journal if entry["sender"] == "gm"] != sorted(self.sent):
            raise DrillError("the game master's inputs are not each in the journal once")
        (self.folder / "game.toml").write_bytes(_pfahler("export", "--data", self.hub.data, "--game"))
        replay = json.loads(_pfahler("replay", self.folder / "game.toml", "-", "--json", given=export))
        (self.folder / "export.jsonl").write_bytes(export)
        for stored, replayed in zip_longest(journal, replay["verdicts"], fillvalue={}):
            if any(stored.get(key) != replayed.get(key) for key in ("code", "message")):
                raise DrillError(f"the journal has {stored}, and a replay of the export {replayed}")
        state["alerts"] = [alert for alert in state["alerts"] if not alert["id"].startswith("hub:")]
        if differing := [key for key, value in replay["state"].items() if state[key] != value]:
            raise DrillError(f"a replay of the export differs in {differing}")
        if logs := [log.name for log in self.folder.glob("*.log") if "Traceback" in log.read_text()]:
            raise DrillError(f"there is a traceback in {logs}")

    def _records_of_one_moment(self):
        """The journal, the state and an export; or None if more came in meanwhile, as after a flood."""
        journal, state = self.hub.journal(), self.hub.state()
        export = _pfahler("export", "--data", self.hub.data)
        return (journal, state, export) if self.hub.state()["last_line"] == journal[-1]["line"] else None

    def _wrong_taps(self):
        for held in self.hub.state()["held"]:
            self.hub.request(f"/api/held/{held['id']}", {"count": True})
        journal = self.hub.journal()
        for door in self.doors:
            made = Counter(door.taps)
            stored = Counter(e["input"]["uid"] for e in journal if e["sender"] == f"node:{door.name}")
            if stored - made:
                yield f"{door.name}: {(stored - made).total()} taps counted twice"
            if made - stored:
                yield f"{door.name}: {(made - stored).total()} taps lost"

    def _wrong_lights(self):
        nodes = self.hub.state()["nodes"]
        for door in self.doors:
            if door.light != nodes[door.name]["light"]:
                yield f"{door.name} shows {door.light}, and the hub has {nodes[door.name]['light']}"

    def _keep_tapping(self):
        dice = self._players_dice
        while not self._over.wait(dice.expovariate(TAPS_A_SECOND)):
            with self._tapping:
                dice.choice(self.doors).tap(dice.choice(self.uids))

    @contextmanager
    def _overhearing(self):
        client = new_client(self.broker.address, "bystander")
        client.reconnect_delay_set(0.1, 0.1)
        client.max_inflight_messages = 0
        client.on_connect = lambda *_: client.subscribe(
            [(f"pfahler/nodes/{name}/report", 1) for name in NODES]
        )
        client.on_message = lambda _, __, message: self.overheard.append((message.topic, message.payload))
        client.connect(self.broker.address.host, self.broker.port)
        client.loop_start()
        try:
            yield client
        finally:
            client.disconnect()
            client.loop_stop()


def _pfahler(*arguments, given=None):
    return subprocess.run(
        [*PFAHLER, *arguments], input=given, stdout=subprocess.PIPE, check=True, cwd=ROOT
    ).stdout
