"""The hub's machine and a node's, each running the real program, turn by turn."""

import json
import threading
from contextlib import suppress
from types import SimpleNamespace

from hub.app.copying import Copying
from hub.app.maintenance import Maintenance
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.clock import Clock
from hub.referee.source import open_round
from hub.storage.rounds import Rounds
from hub.storage.running_copy import RunningCopy
from hub.storage.secret_store import SecretStore
from nodes.display import Display
from nodes.node import ANSWERED, Node
from nodes.outbox import Outbox
from props import protocol
from props.broker import BrokerAddress
from props.errors import PfahlerError
from tests.drills.simulation.checks import BrokenPromiseError
from tests.drills.simulation.network import Link

TOPICS = protocol.Topics()
TURNS_A_COPY = 15
"""A slow stick, so that the copy is often behind."""


class Machine:
    """Something with a disk, a link and a kernel's clock, whose power can fail in the middle of a sync."""

    def __init__(self, world, name, topics):
        self.world, self.name = world, name
        self.disk = world.disks.add(world.folder / name)
        self.disk.before_sync = self._at_a_sync
        self.disks = [self.disk]
        self.link = Link(world.broker, topics)
        self.is_running = False
        self.off_until = 0.0
        self.syncs = self.boots = 0
        self.fails_at_sync = None
        self.left = None
        """What the disks hold, once the power has failed. The call that is under way ends unheard."""
        self._booted = world.now

    def seconds(self):
        return self.world.now - self._booted + 20

    def turn(self):
        if not self.is_running and self.world.now >= self.off_until:
            self._start()
        if self.is_running and self.left is None:
            self._work()
        if self.left is not None:
            self.kill(self.world.dice.uniform(2, 4))
            for disk, image in zip(self.disks, self.left, strict=True):
                disk.become(image)
            self.left, self._booted, self.boots = None, self.off_until, self.boots + 1

    def jump(self, seconds):
        """Move this machine's clock on, as when a laptop's lid was shut."""
        self._booted -= seconds

    def lose_power(self):
        if self.left is None:
            self.left = [self.after_a_power_cut(disk) for disk in self.disks]

    def after_a_power_cut(self, disk):
        return disk.after_a_power_cut(f"{self.world.seed} {self.name} {self.syncs}")

    def kill(self, seconds):
        """End the program and not the machine, so that the page cache stays."""
        self.link.cut(seconds)
        self.off_until = self.world.now + seconds
        if self.is_running:
            self._drop()
        self.is_running = False

    def publish(self, topic, payload, retain=False):
        if self.left is None:
            self.link.publish(topic, payload, retain)

    def _at_a_sync(self):
        if self.left is None:
            self.syncs += 1
            if self.syncs == self.fails_at_sync:
                self.lose_power()


class HubMachine(Machine):
    """It keeps a running copy on a second disk."""

    def __init__(self, world):
        super().__init__(
            world, "hub", [TOPICS.node("+", "report"), TOPICS.node("+", "status"), TOPICS.hub_status]
        )
        self.data = self.disk.root / "data"
        self.stick = world.disks.add(world.folder / "stick")
        self.stick.before_sync = self._at_a_sync_of_the_stick
        self.disks.append(self.stick)
        self.copied = (0, 0)
        """The round, and how many of its lines, that the hub has shown to be in the copy."""
        self.link.will = (TOPICS.hub_status, protocol.encode({"online": False}))

    def publish(self, topic, payload, retain=False):
        if self.left is None and topic.endswith("/verdict"):
            verdict = json.loads(payload)
            key = f"{TOPICS.split(topic)[0]}/{verdict['boot']}/{verdict['seq']}"
            if verdict["code"] == "stale" and self.world.round_of[key] == self.referee.round:
                raise BrokenPromiseError(f"{key} is of this round, and was dropped as stale")
            self.world.note_verdict(key, verdict["code"])
        super().publish(topic, payload, retain)

    def _start(self):
        self.rounds, self.secret_store = Rounds(self.data), SecretStore(self.data)
        try:
            with self.rounds.locked():
                token = self.secret_store.secret("staff", "gm")
                self.referee = open_round(
                    self.rounds, self.world.source, clock=Clock(self.seconds, f"{self.boots}")
                )
        except (PfahlerError, OSError):
            if self.left is None and not self.disk.is_faulty:
                raise
            self.off_until = self.world.now + 1
            return
        if self.left is None:
            self.world.note_secret("staff", "gm", token)
        notices = Notices(self.referee.clock.now)
        self.gateway = Gateway(self.referee, notices, BrokerAddress("127.0.0.1", 0), TOPICS)
        self.gateway.link.publish = self.publish
        self.maintenance = Maintenance(self.referee, self.rounds, self.secret_store, notices, self.gateway)
        self.copy = RunningCopy(self.rounds, self.world.game_file, self.stick.root / "data")
        self.copying = Copying(self.referee, self.copy)
        self.is_running = True

    @property
    def lines_behind(self):
        return self.copy.lines_behind(self.referee.round_number, self.referee.last_line)

    def _work(self):
        if self.link.connect():
            self.gateway.connected()
        for message in self.link.carry():
            self.gateway.receive(*message)
        while self.link.is_up and self.gateway.work():
            pass
        self.maintenance.do()
        self.world.use_phones(self)
        if self.world.turns % TURNS_A_COPY == 0:
            self.copying.do()
            if self.left is None and (lines := self.referee.last_line - self.lines_behind):
                self.copied = (self.referee.round_number, lines)

    def _drop(self):
        # The last connection to close folds the log into the file, unless it only reads. A kill does not.
        with self.referee.journal.frozen():
            self.referee.close()
        self.copy.close()

    def _at_a_sync(self):
        super()._at_a_sync()
        if self.left is None:
            self.world.sweep.at_a_sync_of_the_hub()

    def _at_a_sync_of_the_stick(self):
        super()._at_a_sync()
        if self.left is None:
            self.world.sweep.at_a_sync_of_the_stick()


class NodeMachine(Machine):
    def __init__(self, world, name):
        leaves = [TOPICS.node(name, leaf) for leaf in ("verdict", "state", "show")]
        super().__init__(world, name, [*leaves, TOPICS.hub_status])
        self.showing = {}
        self._starts = 0
        self._sensed, self._unanswered = [], []
        self._is_alone = False
        self.stalled_until = 0.0
        self.fails_once_sent = False
        self._only_in_memory = []

    @property
    def is_up(self):
        return self.link.is_up

    def send(self, leaf, fields):
        if leaf == "report":
            self.world.round_of[f"{self.name}/{fields['boot']}/{fields['seq']}"] = fields.get("game")
        if leaf == "report" and self.fails_once_sent and self.left is None:
            self.fails_once_sent = False
            self.lose_power()
            self.link.publish(TOPICS.node(self.name, leaf), protocol.encode(fields))
            self.link.carry()
        self.publish(TOPICS.node(self.name, leaf), protocol.encode(fields), retain=leaf == "status")

    def be_patient(self, seconds):
        """The simulated network decides when a link is down."""

    def sense(self, sensed):
        if self.is_running:
            self._sensed.append(sensed)

    def _start(self):
        self._starts += 1
        boot = f"boot-{self._starts}"
        self.link.will = (TOPICS.node(self.name, "status"), protocol.encode({"online": False, "boot": boot}))
        self.showing, self._sensed, self._unanswered, self._was_up = {"relay": "off"}, [], [], False
        self.outbox = _SteppedOutbox(self.disk.root, boot, self._unanswered)
        self.outbox.open()
        self.node = Node(boot, self, self.outbox, Display(on_signal=self._signalled), dict)
        self.is_running = True

    def _work(self):
        now = self.seconds()
        if self._was_up and not self.link.is_up:
            self.node.disconnected(now)
        if self.link.connect():
            self.node.connected(now)
        self._was_up = self.link.is_up
        for topic, payload, retained in self.link.carry():
            self.node.hear(topic.rpartition("/")[2], payload, retained, now)
        while self._sensed:
            self.node.sense(self._sensed.pop(0), now)
        self._is_alone = True
        self.node.tick(now)
        self._is_alone = False
        if self.world.now >= self.stalled_until:
            self.outbox.sync_now()
            if self.outbox.on_disk and self.left is None:
                self.world.acknowledged += self._only_in_memory
                self._only_in_memory = []

    def _drop(self):
        self.world.beyond_the_promise += self._only_in_memory
        self._only_in_memory = []

    def _signalled(self, kind, name):
        self.showing[kind] = name
        if kind == "flash" and self._is_alone and self.left is None:
            boot, seq = self._unanswered.pop(0)
            # A node whose card has failed takes taps all the same, and tells the hub of its card.
            keys = self.world.acknowledged if self.outbox.on_disk else self._only_in_memory
            keys.append(f"{self.name}/{boot}/{seq}")


class _SteppedOutbox(Outbox):
    """The real outbox. The work of its thread is done when the simulation says."""

    def __init__(self, folder, boot, unanswered):
        super().__init__(folder)
        self._unsynced, self._syncer = _Flag(), SimpleNamespace(start=lambda: None)
        self._boot, self._last_seq, self._unanswered = boot, 0, unanswered

    def put(self, report):
        if report["boot"] == self._boot and report["seq"] > self._last_seq and report["type"] in ANSWERED:
            self._last_seq = report["seq"]
            self._unanswered.append((self._boot, self._last_seq))
        super().put(report)

    def settle(self, report):
        with suppress(ValueError):
            self._unanswered.remove((report["boot"], report["seq"]))
        super().settle(report)

    def sync_now(self):
        with suppress(BlockingIOError):
            self._keep_syncing()


class _Flag(threading.Event):
    def wait(self, timeout=None):
        if not self.is_set():
            raise BlockingIOError
        return True
