"""Keeping each node's retained state equal to the game's."""

from collections.abc import Iterable
from typing import Any

from hub.mqtt.link import Link
from hub.referee.live import Referee
from hub.referee.timeline import Revision
from hub.rules.game import Game
from hub.rules.lights import light, relit
from props import protocol
from props.signals import light_show


class NodeStates:
    def __init__(self, referee: Referee, link: Link, topics: protocol.Topics) -> None:
        self._referee = referee
        self._link = link
        self._topics = topics
        self._round = referee.round
        self._published: dict[str, tuple[Any, ...]] = {}
        self._due: set[str] = set()
        self._all_due = True
        referee.watch(self._note)

    def publish_again(self, nodes: Iterable[str]) -> None:
        with self._referee.lock:
            for node in nodes:
                self._published.pop(node, None)
                self._due.add(node)

    def publish_due(self) -> None:
        referee = self._referee
        if not (self._due or self._all_due or self._round != referee.round):
            return
        with referee.lock:
            if self._all_due or self._round != referee.round:
                self._due.update(referee.game.setup.nodes, self._published)
            self._round = referee.round
            states = {node: (self._round, *_state(referee.game, node)) for node in self._due}
            self._due, self._all_due = set(), False
        for node, state in states.items():
            if self._published.get(node) != state:
                self._publish(node, *state)
                self._published[node] = state

    def forget_all_but(self, nodes: Iterable[str]) -> None:
        self._published = {node: self._published[node] for node in nodes if node in self._published}

    def _publish(
        self, node: str, round_id: str, role: str | None, name: str, opens_for: list[str] | None
    ) -> None:
        state: protocol.Payload = {"game": round_id, "role": role, "light": name, "show": light_show(name)}
        if opens_for is not None:
            state["opens_for"] = opens_for
        self._link.publish(self._topics.node(node, "state"), protocol.encode(state), retain=True)

    def _note(self, revision: Revision) -> None:
        nodes = relit(self._referee.game, revision.changes)
        if nodes is None:
            self._all_due = True
        else:
            self._due.update(node for node in nodes if node in self._referee.game.setup.nodes)
        self._link.wake()


def _state(game: Game[Any], node: str) -> tuple[str | None, str, list[str] | None]:
    listed = game.setup.nodes.get(node)
    return (
        (listed.role, light(game, node), game.opens_for(node)) if listed else (None, light(game, node), None)
    )
