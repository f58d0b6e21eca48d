"""Keeping each node's retained state equal to the game's."""

from collections.abc import Iterable
from typing import Any

from hub.mqtt.link import Link
from hub.notices import Notices
from hub.referee.events import RoundBegun, Stored
from hub.referee.live import Referee
from hub.rules.game import Game
from hub.rules.lights import UnknownLightError, light, relit
from props import protocol
from props.signals import light_show


class NodeStates:
    """Publishes a node's state when it changes. For the gateway's thread."""

    def __init__(self, referee: Referee, notices: Notices, link: Link, topics: protocol.Topics) -> None:
        self.retains = True
        self._referee = referee
        self._notices = notices
        self._link = link
        self._topics = topics
        self._published: dict[str, protocol.Payload] = {}
        self._asked_for: set[str] = set()
        # The referee's listeners write these two, so they are taken only within a query.
        self._changed: set[str] = set()
        self._all_changed = True
        referee.on_stored.listen(self._note)
        referee.on_round_begun.listen(self._note_round)

    def publish_again(self, nodes: Iterable[str]) -> None:
        """Have `publish_due` send these nodes' states, changed or not."""
        for node in nodes:
            self._published.pop(node, None)
            self._asked_for.add(node)

    def publish_due(self) -> None:
        if not (self._asked_for or self._changed or self._all_changed):
            return
        for node, state in self._referee.query(self._take_due).items():
            if self._published.get(node) != state:
                payload = protocol.encode({**state, "show": light_show(state["light"])})
                self._link.publish(self._topics.node(node, "state"), payload, retain=self.retains)
                self._published[node] = state

    def forget_all_but(self, nodes: Iterable[str]) -> None:
        self._published = {node: self._published[node] for node in nodes if node in self._published}

    def _take_due(self, game: Game[Any]) -> dict[str, protocol.Payload]:
        due = self._asked_for | self._changed
        if self._all_changed:
            due.update(game.setup.nodes, self._published)
        self._asked_for, self._changed, self._all_changed = set(), set(), False
        return {node: self._state(game, node) for node in due}

    def _state(self, game: Game[Any], node: str) -> protocol.Payload:
        try:
            name = light(game, node)
        except UnknownLightError as error:
            self._notices.post("unknown_light", f"{error} It shows idle meanwhile.", node)
            name = "idle"
        state: protocol.Payload = {"game": self._referee.round, "role": None, "light": name}
        if (listed := game.setup.nodes.get(node)) is None:
            return state
        state["role"] = listed.role
        if (opens_for := game.opens_for(node)) is not None:
            state["opens_for"] = opens_for
        return game.node_fields(node) | state

    def _note(self, stored: Stored) -> None:
        nodes = relit(stored.game, stored.revision.changes)
        if nodes is None:
            self._all_changed = True
        elif nodes:
            self._changed.update(node for node in nodes if node in stored.game.setup.nodes)
        self._link.wake()

    def _note_round(self, _: RoundBegun) -> None:
        self._all_changed = True
        self._link.wake()
