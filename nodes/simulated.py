"""The node program in a thread of this process, with method calls in place of its hardware."""

import threading
from collections import deque
from pathlib import Path
from typing import Self

from firmware.senses import NEAR, Contact, Holding, Press, Tap
from nodes.display import Display, OnSignal
from nodes.program import Program
from nodes.route import Route
from props.broker import BrokerAddress
from props.protocol import Topics
from props.uid import parse

FLASHES_KEPT = 100


class SimulatedNode:
    """A node with no hardware. Each start is a boot, and sends what waits in `data`. Any thread may tap."""

    def __init__(
        self,
        node_id: str,
        broker: BrokerAddress,
        data: Path,
        topics: Topics | None = None,
        on_signal: OnSignal | None = None,
    ) -> None:
        self.id = node_id
        self.light = "no-hub"
        self.relay = False
        self._held: set[str] = set()
        self._holding_lock = threading.Lock()
        self._switch: Contact | None = None
        self._route = Route(node_id, topics or Topics(), broker)
        self._data = data
        self._on_signal = on_signal
        self._flashes: deque[str] = deque(maxlen=FLASHES_KEPT)
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._program = Program(self._route, self._data, Display(on_signal=self._signalled))
        self._program.sense(Holding(self.holding))
        if self._switch is not None:
            self._program.sense(self._switch)
        self._thread = threading.Thread(target=self._program.run, name=f"node {self.id}", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        if self._thread is not None:
            self._program.stop()
            self._thread.join()
        self.relay = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def tap(self, uid: str, side: str = NEAR) -> None:
        self._program.sense(Tap(parse(uid), side))

    def press(self) -> None:
        self._program.sense(Press())

    def put(self, uid: str) -> None:
        """Lay a tag on the reader. That is a tap, and it stays until it is taken."""
        with self._holding_lock:
            self._hold(self._held | {parse(uid)})

    def take(self, uid: str) -> None:
        with self._holding_lock:
            self._hold(self._held - {parse(uid)})

    def hold(self, *uids: str) -> None:
        """Leave exactly these tags on the reader."""
        with self._holding_lock:
            self._hold({parse(uid) for uid in uids})

    def set_switch(self, is_open: bool) -> None:
        self._switch = Contact(is_open)
        self._program.sense(self._switch)

    @property
    def holding(self) -> tuple[str, ...]:
        return tuple(sorted(self._held))

    @property
    def flashes(self) -> list[str]:
        """The names of the latest flashes, oldest first."""
        return list(self._flashes)

    @property
    def waiting(self) -> int:
        return self._program.waiting

    def _hold(self, uids: set[str]) -> None:
        if uids != self._held:
            for uid in sorted(uids - self._held):
                self._program.sense(Tap(uid))
            self._held = uids
            self._program.sense(Holding(self.holding))

    def _signalled(self, kind: str, name: str) -> None:
        if kind == "light":
            self.light = name
        elif kind == "relay":
            self.relay = name == "on"
        else:
            self._flashes.append(name)
        if self._on_signal is not None:
            self._on_signal(kind, name)
