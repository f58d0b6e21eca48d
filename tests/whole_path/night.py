"""A game on real parts: Mosquitto, the hub, and the node program on chip models and mock pins."""

import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

from firmware.wiring import LED_LEGS
from nodes.display import Display
from nodes.program import Program
from nodes.route import Route
from nodes.wired import run_wired
from props.protocol import Topics
from props.watchdog import Watchdog
from tests.firmware.rig import Rig
from tests.hubs import Api, live_hub
from tests.parts import until

BRONZE, SILVER, GOLD = "000B1234", "04A23B1A6F6180", "04A23B2C6F6180"
SAM, ANA, BEN, CHO = "045A0000000002", "A0000001", "A0000002", "A0000003"


class Pi:
    """A node as it runs on the night, but for the chip and the pins."""

    def __init__(self, node_id, address, data, clock):
        self.rig = Rig(clock=time)
        self.signals, self.colours = [], []
        self._route, self._data, self._clock = Route(node_id, Topics(), address), data, clock

    def __enter__(self):
        board = self.rig.__enter__().board
        for leg in LED_LEGS:
            self.rig.pin(leg).wire = lambda _: self.colours.append(self.rig.led)
        display = Display(board.beacon, lambda *signal: self.signals.append(signal))
        self.program = Program(self._route, self._data, display, clock=self._clock)
        self._thread = threading.Thread(target=run_wired, args=(self.program, board, Watchdog({})))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.program.stop()
        self._thread.join()
        self.rig.__exit__()

    @property
    def flashes(self):
        return [name for kind, name in self.signals if kind == "flash"]

    def shows(self, light):
        def lights():
            return [name for kind, name in self.signals if kind == "light"]

        until(lambda: lights()[-1:] == [light], f"the light {light}")

    def touch(self, uid):
        """Hold a tag to the reader until the node winks."""
        reads = self.flashes.count("read")
        self.colours.clear()
        tag = self.rig.field.bring(uid)
        until(lambda: self.flashes.count("read") > reads, "the tag to be read")
        self.rig.field.remove(tag)

    def tap(self, uid):
        self.touch(uid)
        self.settles()

    def settles(self):
        until(lambda: not self.program.waiting, "the verdicts")


class Night(Api):
    """The hub's clock and the nodes' run in real time, and `skip` moves them on together."""

    def __init__(self, game, folder, broker, monkeypatch):
        self.broker, self.folder = broker, folder
        self._game, self._skipped = game, 0.0
        self._hubs, self._pis = ExitStack(), ExitStack()
        monkeypatch.setattr(
            "hub.referee.clock.time",
            SimpleNamespace(clock_gettime=lambda _: self._now(), CLOCK_BOOTTIME=None),
        )

    def __enter__(self):
        self.restart_hub()
        self.do("start")
        return self

    def __exit__(self, *_):
        with self._hubs:
            self._pis.close()

    def _now(self):
        return time.monotonic() + self._skipped

    def skip(self, seconds):
        self._skipped += seconds

    def restart_hub(self):
        self._hubs.close()
        self.hub = self._hubs.enter_context(live_hub(self._game, self.folder / "hub", self.broker.address))
        super().__init__(f"http://127.0.0.1:{self.hub.settings.port}")

    def pi(self, node_id, light, address=None):
        pi = Pi(node_id, address or self.broker.address, self.folder / node_id, self._now)
        self._pis.enter_context(pi).shows(light)
        return pi

    def taps(self):
        return [entry for entry in self.journal() if entry["input"]["do"] == "tap"]

    def codes(self):
        return [entry["code"] for entry in self.taps()]

    def node(self, node_id):
        return self.state()["nodes"][node_id]
