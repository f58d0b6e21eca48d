"""Repeating each node's state, where there are several brokers: one that was away would retain old ones."""

from collections import deque

from hub.mqtt.gateway import Gateway
from hub.referee.live import Referee
from props.protocol import HEARTBEAT_S

ROUND_S = 2 * HEARTBEAT_S


class StateRepeater:
    """A node that moves to another member can miss a state, unseen by the hub. It then gets it in `ROUND_S`.

    The nodes take turns, so that no tap waits behind a message to every one of them.
    """

    def __init__(self, referee: Referee, gateway: Gateway) -> None:
        self._referee = referee
        self._gateway = gateway
        gateway.expect_a_cluster()
        self._due: deque[tuple[float, str]] = deque()

    def topics(self) -> list[str]:
        return []

    def connected(self) -> None:
        self._due.clear()

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        """Do nothing, since it subscribes to no topic."""

    def work(self) -> bool:
        now, nodes = self._referee.clock.seconds(), self._referee.setup.nodes
        if not self._due:
            self._due.extend(
                (now + ROUND_S * number / len(nodes), node) for number, node in enumerate(nodes, 1)
            )
        while self._due and self._due[0][0] <= now:
            self._gateway.repeat_states([self._due.popleft()[1]])
        return False
