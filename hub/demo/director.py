"""Who is playing in the demo: the simulated players, or the visitor."""

import logging
import threading
import time
from collections.abc import Mapping

from hub.context import Hub
from hub.demo.leds import Led
from hub.demo.stage import Show, Stage, Troupe
from hub.demo.visitor import Visitor
from hub.rounds import new_round
from nodes.simulated import SimulatedNode
from props.gamefile import parse_game

log = logging.getLogger("pfahler")

GLANCE_S = 0.05
MOST_CATCHING_UP_S = 1.0
AFTER_A_FAULT_S = 1.0
# A node with one of these has not yet heard that this round runs, and its taps could be stale.
NOT_PLAYING = ("no-hub", "idle", "paused", "over")


class Director:
    """`run` takes a thread. The rest is for the visitor's requests, from any thread."""

    def __init__(
        self, hub: Hub, show: Show, nodes: Mapping[str, SimulatedNode], leds: Mapping[str, Led], pace: float
    ) -> None:
        self.about = show.about
        self.leds = leds
        self.taken_over = False
        self.visitor = Visitor(hub.referee, self._new_stage)
        self._hub = hub
        self._show = show
        self._nodes = nodes
        self._pace = pace
        self._stopping = threading.Event()
        self._stage = self._new_stage()
        self._troupe: Troupe | None = None
        self._rounds = 0
        self._will_start: str | None = hub.referee.round
        self._changing = threading.Lock()

    @property
    def will_start(self) -> bool:
        """A round that the visitor made for themselves is theirs to start."""
        return self._will_start == self._hub.referee.round

    def run(self) -> None:
        due = time.monotonic()
        while not self._stopping.wait(max(0, due - time.monotonic())):
            try:
                pause = self._turn()
            except Exception:
                log.exception("The simulated players met a fault, and begin again from where the game is.")
                self._troupe, pause = None, AFTER_A_FAULT_S
            # The time that taps take is made up for, or a slow machine would make a long game.
            due = max(due, time.monotonic() - MOST_CATCHING_UP_S) + pause

    def stop(self) -> None:
        self._stopping.set()

    def another_round(self, after: str) -> None:
        """Begin one, unless the round `after` has been followed by another already."""
        with self._changing:
            if after == self._hub.referee.round:
                text = self._show.again(self._rounds) if self._show.again else self._show.game_text()
                new_round(self._hub, parse_game(text, self._hub.settings.game.name))
                self._will_start, self.taken_over = self._hub.referee.round, False

    def _turn(self) -> float:
        if self._stage.round != self._hub.referee.round:
            self._stage, self._troupe = self._new_stage(), None
        stage = self._stage
        stage.look()
        lights = {node.light for name, node in self._nodes.items() if name in stage.game.setup.nodes}
        if self.taken_over:
            return GLANCE_S
        if stage.game.phase == "setup" and self.will_start and lights <= {"idle"}:
            self._will_start = None
            stage.send({"do": "start"})
        if stage.game.phase != "running" or not lights.isdisjoint(NOT_PLAYING):
            return GLANCE_S
        return self._play() / self._pace

    def _play(self) -> float:
        if self._troupe is None:
            self._rounds += 1
            self._troupe = self._show.troupe(self._stage, self._rounds)
            return 0
        pause = self._troupe.play()
        if self._stage.game.phase == "over" and not self.taken_over:
            for player in self._stage.game.present():
                self._stage.send({"do": "safe", "player": player}, player)
            self._stage.send({"do": "confirm_result"})
        return pause

    def _new_stage(self) -> Stage:
        with self._hub.referee.lock:
            return Stage(self._hub.referee, self._nodes, self._stopping)
