"""Reports wait in one bounded queue for each node, and nodes are served in turn."""

from collections import deque
from typing import NamedTuple

from hub.notices import Notices
from props.errors import quoted

QUEUE = 1000
MOST_NODES = 4000
A_TURN = 8
# A sound node sends one report at a time, and nobody taps a hundred times a second for ten seconds.
FLOOD_WAITING = 100
FLOOD_REPORTS = 1000
FLOOD_WINDOW_S = 10.0


class Waiting(NamedTuple):
    node: str
    payload: bytes
    heard: float


class FairQueue:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._queues: dict[str, deque[Waiting]] = {}
        self._counts: dict[str, int] = {}
        self._counting_since = 0.0

    def __bool__(self) -> bool:
        return bool(self._queues)

    def put(self, waiting: Waiting) -> None:
        """Queue a report. One that does not fit is dropped unanswered, so its node sends it again."""
        node = waiting.node
        if node not in self._queues and len(self._queues) >= MOST_NODES:
            return
        if waiting.heard - self._counting_since > FLOOD_WINDOW_S:
            self._counts, self._counting_since = {}, waiting.heard
        count = self._counts[node] = self._counts.get(node, 0) + 1
        queue = self._queues.setdefault(node, deque())
        if len(queue) < QUEUE:
            queue.append(waiting)
        if len(queue) > FLOOD_WAITING or count > FLOOD_REPORTS:
            message = (
                f"{quoted(node)} floods the hub with reports. Check its reader and switch, or unplug it."
            )
            self._notices.post("node_flooding", message, node)

    def take(self) -> list[Waiting]:
        """Remove and return a few reports from each node that has any."""
        batch = [queue.popleft() for queue in self._queues.values() for _ in range(min(len(queue), A_TURN))]
        self._queues = {node: queue for node, queue in self._queues.items() if queue}
        return batch
