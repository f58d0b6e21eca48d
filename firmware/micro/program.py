"""A board's one loop: poll the readers, tell the node, serve the link, and feed the watchdog."""

import logging
from collections.abc import Callable
from typing import Any

from firmware.beacon import DARK
from firmware.board import REST_S, SWEPT_REST_S
from firmware.files import read_json
from firmware.micro.clock import TickClock
from firmware.micro.hardware import battery_meter, open_board
from firmware.micro.link import Link
from firmware.micro.outbox import FlashOutbox
from firmware.micro.plans import BoardPlan
from firmware.micro.port import gc, machine
from firmware.micro.wifi import Wifi
from firmware.slots import FOLDER
from nodes.answered import Answered
from nodes.display import Display
from nodes.node import Node, new_boot
from nodes.updates import Updater
from props.protocol import Payload
from props.signals import REST

log = logging.getLogger(__name__)

SETTINGS = "node.json"
# Its heap has no room for as many as a Pi keeps.
MOST_ANSWERED = 12
# One lithium cell, or three AA cells, near the end.
LOW_BATTERY_V = 3.4
# A board's floats have 24 bits, so its times grow coarse: by 16 ms after 3 days, and 62 ms after 12.
RESTART_AT_REST_S = 3 * 86400
RESTART_S = 12 * 86400


class Program:
    """The node program. `stand_in` takes the place of the hardware on a computer, and is None on a board."""

    def __init__(self, version: str, feed: Callable[[], None], stand_in: Any) -> None:
        settings = read_json(SETTINGS)
        clock, plan = TickClock(), BoardPlan(settings)
        self._now, self._feed, self._stand_in = clock.monotonic, feed, stand_in
        self._board_name = plan.board
        self._board = open_board(plan, stand_in.clock if stand_in else clock)
        self._battery = battery_meter(plan) if plan.battery else None
        self._display = Display(self._board.beacon, stand_in and stand_in.on_signal, self._board.relay)
        wifi = Wifi(settings["wifi"])
        feed()
        # An ESP32's random numbers are random only once its radio is on.
        boot = new_boot()
        self._outbox = FlashOutbox("outbox")
        self._outbox.open()
        self._link = Link(settings, boot, wifi, self._now)
        self._updater = Updater(FOLDER, version, settings["update_key"], feed)
        self._node = Node(
            boot, self._link, self._outbox, self._display, self._health, Answered(MOST_ANSWERED)
        )

    def run(self) -> None:
        """Poll and serve until the board is to start again. Leaves the relay and the light off."""
        try:
            while not self._wants_restart():
                self._turn()
                self._feed()
        finally:
            self._display.switch_relay(False)
            self._board.beacon.shine(DARK)
            self._board.beacon.sound(REST)
            self._link.close()

    def _turn(self) -> None:
        node, link = self._node, self._link
        for sensed in self._board.look():
            node.sense(sensed, self._now())
        node.tick(self._now())
        was_up = link.is_up
        rest_ms = round(1000 * (SWEPT_REST_S if node.is_swept else REST_S))
        if self._stand_in:
            rest_ms = self._stand_in.turn(len(self._outbox), node.unanswered)
        messages = link.serve(rest_ms)
        now = self._now()
        if link.is_up != was_up:
            (node.disconnected if was_up else node.connected)(now)
        for leaf, payload, retained in messages:
            try:
                self._hear(leaf, payload, retained, now)
            except MemoryError:
                log.warning("Ignored a %s from the hub: it is too large for this board.", leaf)
        if messages:
            node.tick(self._now())
        self._updater.tick(node.hears_hub, now)

    def _hear(self, leaf: str, payload: bytes, retained: bool, now: float) -> None:
        if leaf != "update":
            self._node.hear(leaf, payload, retained, now)
        elif not retained and self._node.is_at_rest and self._updater.hear(payload):
            self._node.report_health(now)

    def _wants_restart(self) -> bool:
        if self._updater.wants_restart:
            return True
        limit_s = RESTART_AT_REST_S if self._node.is_at_rest else RESTART_S
        return self._now() > limit_s and not len(self._outbox)

    def _health(self) -> Payload:
        # Collecting at a steady pace keeps the heap from breaking up into small pieces.
        gc.collect()
        health: Payload = {"board": self._board_name, "heap_used": gc.mem_alloc()}
        if self._battery:
            health["battery_v"] = self._battery()
            health["low_voltage"] = health["battery_v"] < LOW_BATTERY_V
        return health | self._link.health() | self._updater.health()


def run(version: str, feed: Callable[[], None]) -> None:
    """Run the node. A board's `main.py` calls this, and `feed` feeds the watchdog."""
    Program(version, feed, getattr(machine, "stand_in", None)).run()
