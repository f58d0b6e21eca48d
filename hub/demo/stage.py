"""What simulated players act on in the demo, and what a game must bring to be shown."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.rules.game import Game
from hub.rules.verdict import Input, Verdict, refuse
from hub.rules.viewer import GAME_MASTER, Viewer
from nodes.simulated import SimulatedNode
from props.errors import InvalidInputError

LONGEST_WAIT_S = 5.0
GLANCE_S = 0.005


class Stage:
    """Lets simulated players act on a live hub. Each call returns once its input is decided."""

    def __init__(
        self, referee: Referee, nodes: Mapping[str, SimulatedNode], stopping: threading.Event
    ) -> None:
        self._referee = referee
        self._nodes = nodes
        self._stopping = stopping
        self.round, game = referee.query(lambda _: (referee.round, referee.snapshot()))
        self.game: Game[Any] = game
        """A copy of the game, as it stood after the last act. The visitor may change it at any time."""

    def look(self) -> None:
        """Catch up with the game. Once another round has begun, this stage shows and does nothing new."""
        game = self._referee.snapshot()
        if self._referee.round == self.round:
            self.game = game

    def can_tap(self, node: str | None, *things: str) -> bool:
        """Return whether that node is running, and each of these players or props has a tag."""
        tagged = self.game.setup.tagged
        return node in self._nodes and all(thing in tagged and tagged[thing][1].tags for thing in things)

    def tap(self, node: str, thing: str, side: str = "near") -> None:
        if self.can_tap(node, thing) and self._referee.round == self.round:
            self._nodes[node].tap(self.game.setup.tagged[thing][1].tags[0], side)
            self._await_verdict(self._nodes[node])

    def press(self, node: str) -> None:
        if self.can_tap(node) and self._referee.round == self.round:
            self._nodes[node].press()
            self._await_verdict(self._nodes[node])

    def hold(self, node: str, *things: str) -> None:
        """Leave just these things lying on a node's reader."""
        if self.can_tap(node, *things) and self._referee.round == self.round:
            self._nodes[node].hold(*(self.game.setup.tagged[thing][1].tags[0] for thing in things))
            self._await_verdict(self._nodes[node])

    def set_switch(self, node: str, is_open: bool) -> None:
        if self.can_tap(node) and self._referee.round == self.round:
            self._nodes[node].set_switch(is_open)
            self._await_verdict(self._nodes[node])

    def send(self, given: Input, player: str | None = None) -> Verdict:
        """Submit an input as a player, or else as the game master. No role is checked."""
        sender = Viewer("player", player) if player else GAME_MASTER

        def submit(transaction: Transaction) -> Verdict:
            if self._referee.round != self.round:
                return refuse("stale", "That happened in another round.")
            return transaction.submit(given, str(sender)).verdict

        try:
            verdict = self._referee.transact(submit)
        except InvalidInputError as error:
            verdict = refuse("no_longer_fits", str(error))
        self.look()
        return verdict

    def _await_verdict(self, node: SimulatedNode) -> None:
        for _ in range(int(LONGEST_WAIT_S / GLANCE_S)):
            if not node.waiting or self._stopping.wait(GLANCE_S):
                break
        self.look()


class Troupe(Protocol):
    def play(self) -> float:
        """Take one turn, and return the seconds until the next."""


class Show(NamedTuple):
    game_text: Callable[[], str]
    """The game file to run."""
    troupe: Callable[[Stage, int], Troupe]
    """The players of one round, given its stage and a seed."""
    about: str
    """A sentence or two for the visitor."""
    again: Callable[[int], str] | None = None
    """The game file for another round, given a seed, if it is not the same one."""
    prepare: Callable[[Stage], None] | None = None
    """Sets the props up, just before the demo starts a round."""
