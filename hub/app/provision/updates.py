"""Sends nodes the program that belongs to this hub, a piece for each status in which they ask for more."""

import hmac
import secrets
import threading
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hub.mqtt.broker import rights
from hub.mqtt.link import Link
from hub.referee.live import Referee
from hub.storage.secret_store import SecretStore
from props.errors import InvalidInputError
from props.programs import LINUX, NodeProgram, linux_program
from props.protocol import Payload, Topics, decode, encode

BOARDS = ("pico-w", "esp32")
PIECE = 1024
AT_REST = ("setup", "over")
PROBLEMS = {
    "unsigned": "It does not know this hub's key. Set it up again, by cable or card.",
    "damaged": "The update was damaged on its way, so it keeps its version. Try again.",
    "no_room": "It has no room for the update. Set it up again, by cable or card.",
    "did_not_start": "The new version did not start, so the old one is back.",
}


def update_key(secret_store: SecretStore, node_id: str) -> str:
    """Return what a node's updates are signed with. Unlike its password, it never crosses the network."""
    return hmac.new(
        rights.hub_password(secret_store).encode(), f"update {node_id}".encode(), "sha256"
    ).hexdigest()


def program_for(board: str) -> NodeProgram:
    """Return this hub's program for a node that calls its board so."""
    from deploy.micro_image import micro_program

    return linux_program() if board == LINUX else micro_program()


class VersionStatus(NamedTuple):
    """How a node's version stands. `state` is `current`, `old`, `sending`, `failed` or `unknown`."""

    state: str
    words: str


@dataclass
class _Update:
    program: NodeProgram
    signature: str
    attempt: str = field(default_factory=lambda: secrets.token_hex(4))
    sent: int = 0
    problem: str | None = None


class Updates:
    """A listener on the hub's link. `start` and `standing` are for any thread."""

    def __init__(
        self,
        referee: Referee,
        link: Link,
        topics: Topics,
        secret_store: SecretStore,
        programs: Callable[[str], NodeProgram] = program_for,
    ) -> None:
        self._referee = referee
        self._link = link
        self._topics = topics
        self._secret_store = secret_store
        self._programs = programs
        self._updates: dict[str, _Update] = {}
        self._lock = threading.Lock()

    @property
    def is_at_rest(self) -> bool:
        return self._referee.query(lambda game: game.phase in AT_REST and not game.calls)

    def standing(self, node: str, health: Payload) -> VersionStatus:
        """Say how a node's version compares with the hub's. `health` is from the node's last status."""
        if health.get("board") not in (LINUX, *BOARDS) or not health.get("version"):
            return VersionStatus("unknown", "It takes no updates over the air.")
        if update := self._updates.get(node):
            if update.problem:
                return VersionStatus("failed", update.problem)
            if not self.is_at_rest:
                return VersionStatus("sending", "The update waits for the end of the round.")
            share = 100 * update.sent // len(update.program.packed)
            return VersionStatus("sending", "It is restarting." if share == 100 else f"Sending: {share} %.")
        if health["version"] == self._programs(health["board"]).version:
            return VersionStatus("current", "It is up to date.")
        return VersionStatus("old", "It has another version than this hub's.")

    def start(self, node: str, board: str) -> None:
        """Begin with the node's next status. An update that is under way goes on as it is."""
        program = self._programs(board)
        update = _Update(program, program.signature(update_key(self._secret_store, node)))
        with self._lock:
            if node not in self._updates or self._updates[node].problem:
                self._updates[node] = update

    def topics(self) -> list[str]:
        """Return no topics, since the gateway already subscribes to the statuses."""
        return []

    def connected(self) -> None:
        """Do nothing: each node's next status says how far it has got."""

    def work(self) -> bool:
        return False

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if not self._updates or retained:
            return
        node, leaf = self._topics.split(topic) or ("", "")
        if leaf == "status" and (update := self._updates.get(node)):
            with suppress(InvalidInputError):
                self._go_on(node, update, decode(payload))

    def _go_on(self, node: str, update: _Update, status: Payload) -> None:
        if status.get("online") is not True or status.get("on_trial"):
            return
        if status.get("version") == update.program.version:
            with self._lock:
                del self._updates[node]
            return
        told: Any = status.get("update")
        progress = told if isinstance(told, dict) and told.get("attempt") == update.attempt else {"at": 0}
        at = progress.get("at")
        if type(at) is not int:
            update.problem = PROBLEMS.get(str(progress.get("problem")), "It refused the update.")
        elif not update.problem and 0 <= at <= len(update.program.packed):
            update.sent = at
            if at < len(update.program.packed) and self.is_at_rest:
                self._send(node, update, at)

    def _send(self, node: str, update: _Update, at: int) -> None:
        program = update.program
        piece = {
            "attempt": update.attempt,
            "version": program.version,
            "size": len(program.packed),
            "sha256": program.sha256,
            "signature": update.signature,
            "at": at,
            "data": b64encode(program.packed[at : at + PIECE]).decode(),
        }
        self._link.publish(self._topics.node(node, "update"), encode(piece))
