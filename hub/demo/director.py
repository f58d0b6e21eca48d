"""Runs the demo's simulated players, turn by turn, until the visitor takes over."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from hub.demo.leds import Led
from hub.demo.stage import Show, Stage, Troupe
from hub.demo.visitor import Visitor
from hub.referee.live import Referee
from nodes.simulated import SimulatedNode

log = logging.getLogger("pfahler")

GLANCE_S = 0.05
MOST_CATCHING_UP_S = 1.0
AFTER_A_FAULT_S = 1.0
# A node with one of these has not yet heard that this round runs, and its taps could be stale.
NOT_PLAYING = ("no-hub", "idle", "paused", "over")


class Director:
    """`run` takes a thread. The rest is for the visitor's requests, from any thread."""

    def __init__(
        self,
        referee: Referee,
        begin_round: Callable[[str], None],
        show: Show,
        nodes: Mapping[str, SimulatedNode],
        leds: Mapping[str, Led],
        pace: float,
    ) -> None:
        """`begin_round` is given the text of the next round's game file."""
        self.about = show.about
        self.leds = leds
        self.taken_over = False
        self.visitor = Visitor(referee, self._new_stage)
        self._referee = referee
        self._begin_round = begin_round
        self._show = show
        self._nodes = nodes
        self._pace = pace
        self._stopping = threading.Event()
        self._stage = self._new_stage()
        self._troupe: Troupe | None = None
        self._rounds = 0
        self._will_start: str | None = referee.round
        self._changing = threading.Lock()

    @property
    def will_start(self) -> bool:
        """A round that the visitor made for themselves is theirs to start."""
        return self._will_start == self._referee.round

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
            if after == self._referee.round:
                text = self._show.again(self._rounds) if self._show.again else self._show.game_text()
                self._begin_round(text)
                self._will_start, self.taken_over = self._referee.round, False

    def _turn(self) -> float:
        if self._stage.round != self._referee.round:
            self._stage, self._troupe = self._new_stage(), None
        stage = self._stage
        stage.look()
        lights = {node.light for name, node in self._nodes.items() if name in stage.game.setup.nodes}
        if self.taken_over:
            return GLANCE_S
        if stage.game.phase == "setup" and self.will_start and lights <= {"idle"}:
            self._will_start = None
            if self._show.prepare:
                self._show.prepare(stage)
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
        return Stage(self._referee, self._nodes, self._stopping)
