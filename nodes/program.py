"""The node program: one loop that joins the senses, the link and the display. Every node runs it."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from firmware.senses import Sensed
from nodes.display import Display
from nodes.link import Changed, Heard, Link
from nodes.node import Node, new_boot
from nodes.outbox import Outbox
from nodes.route import Route
from nodes.updates import Updater
from props.programs import LINUX
from props.protocol import Payload


class Program:
    """Opens the outbox at once. `run` takes a thread; the other methods are for any thread."""

    def __init__(
        self,
        route: Route,
        data: Path,
        display: Display,
        vitals: Callable[[], Payload] = dict,
        clock: Callable[[], float] = time.monotonic,
        updater: Updater | None = None,
    ) -> None:
        boot = new_boot()
        self._vitals = vitals
        self._clock = clock
        self._updater = updater
        self._outbox = Outbox(data)
        self._outbox.open()
        self._link = Link(route, boot)
        self._node = Node(boot, self._link, self._outbox, display, self._health)
        self._sensed: deque[Sensed] = deque()
        self._stopping = False

    @property
    def waiting(self) -> int:
        """How much has been sensed that has no verdict yet."""
        return len(self._sensed) + len(self._outbox)

    @property
    def is_swept(self) -> bool:
        return self._node.is_swept

    def sense(self, sensed: Sensed) -> None:
        self._sensed.append(sensed)
        self._link.wake()

    def stop(self) -> None:
        self._stopping = True
        self._link.wake()

    def run(self, each_turn: Callable[[], None] = lambda: None) -> None:
        with closing(self._outbox), closing(self._link):
            while not self._stopping:
                self._take_sensed()
                due = self._node.tick(self._clock())
                each_turn()
                for news in self._link.wait(due - self._clock()):
                    self._take(news)
                if self._updater is not None:
                    self._updater.tick(self._node.hears_hub, self._clock())
                    if self._updater.wants_restart:
                        self._stopping = True
            self._take_sensed()

    def _take_sensed(self) -> None:
        for _ in range(len(self._sensed)):
            # It leaves the queue only once it is in the outbox, so that `waiting` never misses it.
            self._node.sense(self._sensed[0], self._clock())
            self._sensed.popleft()

    def _take(self, news: Heard | Changed) -> None:
        if isinstance(news, Heard) and news.leaf == "update":
            is_welcome = self._node.is_at_rest and not news.retained
            if self._updater is not None and is_welcome and self._updater.hear(news.payload):
                self._node.report_health(self._clock())
        elif isinstance(news, Heard):
            self._node.hear(news.leaf, news.payload, news.retained, self._clock())
        elif news.is_up:
            self._node.connected(self._clock())
        else:
            self._node.disconnected(self._clock())

    def _health(self) -> Payload:
        rtt_ms = self._link.rtt_ms
        version = {"board": LINUX} | self._updater.health() if self._updater else {}
        return self._vitals() | version | ({} if rtt_ms is None else {"rtt_ms": rtt_ms})
