"""The hub's end of the protocol, played by the conformance suite."""

import json
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from paho.mqtt.client import MQTTMessage

from nodes.route import why_unreachable
from props.broker import BrokerAddress, new_client
from props.errors import InvalidInputError, PfahlerError
from props.protocol import HEARTBEAT_S, NODE_WRITES, QOS, Payload, Topics, decode, encode
from props.signals import flash_show, light_show

Found = TypeVar("Found")


class BrokenRuleError(PfahlerError):
    """The node does not do what the protocol says."""


@dataclass(frozen=True)
class Message:
    leaf: str
    fields: Payload
    retained: bool
    heard: float


class Examiner:
    """It has no thread: the broker is served while it waits. `faults` has what was wrong with any message."""

    def __init__(self, address: BrokerAddress, topics: Topics, node: str, patience_s: float) -> None:
        self.game = ""
        self.faults: list[str] = []
        self.is_beating = False
        self.patience_s = patience_s
        self._address, self._topics, self._node = address, topics, node
        self._instance = secrets.token_hex(6)
        self._beat_at = 0.0
        self._heard: dict[str, deque[Message]] = {leaf: deque() for leaf in NODE_WRITES}
        self._other_hub = self._subscribed = False
        self._client = new_client(address, f"conformance-{self._instance}")
        self._client.on_message = self._hear
        self._client.on_subscribe = self._note_subscribed

    def __enter__(self) -> "Examiner":
        try:
            self._client.connect(self._address.host, self._address.port)
            self.subscribe()
        except (OSError, ValueError) as error:
            raise PfahlerError(why_unreachable(self._address, error)) from None
        except BrokenRuleError:
            raise PfahlerError(
                f"{self._address} does not let the suite in. Give a login in --broker."
            ) from None
        self.rest(HEARTBEAT_S + 0.5 if self._other_hub else 0)
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_beating:
            self.leave()
            self._client.publish(self._topics.node(self._node, "state"), b"", QOS, retain=True)
            self.rest(0.1)
        self._client.disconnect()

    def subscribe(self) -> None:
        """Subscribe. Doing so a second time brings whatever is retained."""
        self._subscribed = False
        wanted = [self._topics.hub_status, *(self._topics.node(self._node, leaf) for leaf in NODE_WRITES)]
        self._client.subscribe([(topic, QOS) for topic in wanted])
        self.wait_for(lambda: self._subscribed, "The broker does not answer.")
        self.rest(0.2)

    def new_round(self, light: str = "locked", **fields: Any) -> None:
        self.game, self.is_beating = secrets.token_hex(4), True
        self.tell(light, **fields)

    def tell(self, light: str = "locked", **fields: Any) -> None:
        state = {"game": self.game, "role": "door", "light": light, "show": light_show(light), **fields}
        self.send("state", encode(state), retain=True)
        # Time for the node to hear it, before anyone taps.
        self.rest(0.3)

    def answer(self, report: Payload, **other: Any) -> None:
        receipt = {"boot": report.get("boot"), "seq": report.get("seq")}
        verdict = {"ok": True, "code": "noted", "flash": "yes", "show": flash_show("yes")}
        self.send("verdict", encode(receipt | verdict | other))

    def send(self, leaf: str, payload: bytes, retain: bool = False) -> None:
        self._client.publish(self._topics.node(self._node, leaf), payload, QOS, retain)

    def leave(self) -> None:
        """Say what a hub's last will says."""
        self.is_beating, self._beat_at = False, 0.0
        self._status(online=False)

    def forget(self, leaf: str) -> None:
        self._heard[leaf].clear()

    def heard(self, leaf: str) -> list[Message]:
        return list(self._heard[leaf])

    def next(self, leaf: str, fault: str, wanted: Callable[[Message], object] = bool) -> Message:
        """Return the next such message.

        Those before it are dropped. Raises BrokenRuleError(fault) if none comes.
        """

        def take() -> Message | None:
            while self._heard[leaf]:
                if wanted(message := self._heard[leaf].popleft()):
                    return message
            return None

        return self.wait_for(take, fault)

    def wait_for(self, look: Callable[[], Found | None], fault: str) -> Found:
        give_up = time.monotonic() + self.patience_s
        while not (found := look()):
            if time.monotonic() > give_up:
                raise BrokenRuleError(fault)
            self._serve()
        return found

    def rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._serve()

    def _serve(self) -> None:
        if self.is_beating and time.monotonic() >= self._beat_at:
            self._beat_at = time.monotonic() + HEARTBEAT_S
            self._status(online=True)
        if self._client.loop(0.02):
            time.sleep(0.02)

    def _status(self, online: bool) -> None:
        status = encode({"online": online, "instance": self._instance})
        self._client.publish(self._topics.hub_status, status, QOS, retain=True)

    def _note_subscribed(self, *_: object) -> None:
        self._subscribed = True

    def _hear(self, _client: object, _data: object, message: MQTTMessage) -> None:
        if message.topic == self._topics.hub_status:
            self._hear_hub(message)
            return
        leaf = message.topic.rpartition("/")[2]
        try:
            fields = decode(bytes(message.payload))
        except InvalidInputError as fault:
            self.faults.append(f"A {leaf} cannot be read: {fault}.")
            return
        if fields.get("v") != 1 or message.qos != QOS:
            self.faults.append(f'A {leaf} lacks "v": 1, or was not sent with QoS 1.')
        if leaf == "report" and message.retain:
            self.faults.append("A report was sent with the retain flag.")
        self._heard[leaf].append(Message(leaf, fields, bool(message.retain), time.monotonic()))

    def _hear_hub(self, message: MQTTMessage) -> None:
        with suppress(ValueError, AttributeError):
            status = json.loads(message.payload)
            self._other_hub = status.get("online") is True and status.get("instance") != self._instance
        if self._other_hub and not message.retain:
            raise PfahlerError(
                "A hub is running at this broker. Stop it, or use another --prefix for the node."
            )
