"""The connection to the broker, made again whenever it breaks or stalls.

Each connection gets a new paho client, so nothing stale is queued from the last. Only dialling has a
thread, since it blocks. All else runs inside `wait`, on the caller's.
"""

import logging
import math
import selectors
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from paho.mqtt.client import Client, MQTTMessage

from nodes.patience import MOST_PATIENCE_S, MOST_S, Patience
from nodes.route import Route, why_refused, why_unreachable
from props.broker import KERNEL_WATCHES, BrokerAddress, new_client
from props.errors import PfahlerError
from props.protocol import NODE_READS, QOS, Payload, encode

log = logging.getLogger(__name__)

REDIAL_S = 0.3
REDIAL_REFUSED_S = 3.0
LONGEST_WAIT_S = 0.5
MDNS_S = 1.0
MDNS_EVERY_DIALS = 4


@dataclass(frozen=True)
class Heard:
    leaf: str
    payload: bytes
    retained: bool


@dataclass(frozen=True)
class Changed:
    is_up: bool


class Link:
    """A node's MQTT connection. With `only_listens` it sends no status or will, so the hub never sees it."""

    def __init__(self, route: Route, boot: str, only_listens: bool = False) -> None:
        self.is_up = False
        self.rtt_ms: float | None = None
        self.problem = ""
        self._route = route
        self._only_listens = only_listens
        self._boot = boot
        self._leaves = {route.topics.hub_status: "status"}
        self._leaves |= {route.topics.node(route.node_id, leaf): leaf for leaf in NODE_READS}
        self._client: Client | None = None
        self._address: BrokerAddress | None = None
        self._dialled: SimpleQueue[Client | str] = SimpleQueue()
        self._dial_at = 0.0
        self._failures = 0
        self._refusal = ""
        self._awaited: dict[int, float] = {}
        self._patience = Patience()
        self._was_kept_waiting = False
        self._client_ids = 0
        self._answered_at = 0.0
        self._news: list[Heard | Changed] = []
        self._bell, self._bell_push = socket.socketpair()
        self._bell_push.setblocking(False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._bell, selectors.EVENT_READ)

    def wake(self) -> None:
        """End the current `wait`. Any thread may call this."""
        with suppress(OSError):
            self._bell_push.send(b"!")

    def send(self, leaf: str, fields: Payload) -> None:
        if self._client is not None:
            sent = self._client.publish(self._topic(leaf), encode(fields), QOS, retain=leaf == "status")
            self._awaited[sent.mid] = time.monotonic()

    def be_patient(self, seconds: int) -> None:
        self._patience.asked_s = seconds

    def wait(self, seconds: float) -> Iterator[Heard | Changed]:
        """Serve the connection until something happens, or for that long, and give the news."""
        if self._client is None:
            self._redial()
        if self._client is None:
            self._sleep(min(seconds, self._dial_at - time.monotonic()))
        else:
            self._serve(self._client, seconds)
        news, self._news = self._news, []
        return iter(news)

    def close(self) -> None:
        if self._client is not None and self.is_up and not self._only_listens:
            self.send("status", self._farewell)
            # A socket that is closed with the answer unread is reset, which can lose the farewell.
            give_up = time.monotonic() + LONGEST_WAIT_S
            while self._client is not None and self._awaited and time.monotonic() < give_up:
                self._serve(self._client, LONGEST_WAIT_S)
        if self._client is not None:
            self._client.disconnect()
            _hang_up(self._client)
        self._selector.close()
        self._bell.close()
        self._bell_push.close()

    @property
    def _farewell(self) -> Payload:
        return {"online": False, "boot": self._boot}

    @property
    def _waits_its_turn(self) -> bool:
        """Whether to wait long to be let in, while the kernel watches that the broker can be reached.

        A cluster may have hundreds of nodes to let in. If they all kept giving up and calling again, it would
        work only on calls that nobody waits for.
        """
        is_busy = self._was_kept_waiting or self._patience.asked_s > 0
        return is_busy and KERNEL_WATCHES and not self.is_up

    @property
    def _limit_s(self) -> float:
        return MOST_PATIENCE_S if self._waits_its_turn else self._patience.limit_s

    def _topic(self, leaf: str) -> str:
        return self._route.topics.node(self._route.node_id, leaf)

    def _sleep(self, seconds: float) -> None:
        for key, _ in self._selector.select(max(0, min(seconds, LONGEST_WAIT_S))):
            if key.fileobj is self._bell:
                self._bell.recv(4096)

    def _redial(self) -> None:
        if time.monotonic() >= self._dial_at:
            self._dial_at = math.inf
            threading.Thread(target=self._dial, name="dial", daemon=True).start()
        with suppress(Empty):
            outcome = self._dialled.get_nowait()
            if isinstance(outcome, str):
                self._failed(outcome, REDIAL_S)
            else:
                self._adopt(outcome)

    def _dial(self) -> None:
        try:
            self._dialled.put(self._connect())
        except PfahlerError as error:
            self._dialled.put(str(error))
        except Exception as error:
            # Such as zeroconf giving up on a busy Pi. With no outcome, the node would never dial again.
            self._dialled.put(f"The broker could not be dialled ({error!r}).")
        self.wake()

    def _connect(self) -> Client:
        # The hub is most likely where it was, but a router may have given it another address.
        if self._address is None or self._failures % MDNS_EVERY_DIALS == MDNS_EVERY_DIALS - 1:
            self._address = self._route.find(MDNS_S)
        client = new_client(self._address, f"{self._route.node_id}-{self._boot}-{self._client_ids}")
        if not self._only_listens:
            client.will_set(self._topic("status"), encode(self._farewell), QOS, retain=True)
        client.connect_timeout = max(client.connect_timeout, min(self._patience.limit_s, MOST_S))
        keepalive_s = MOST_PATIENCE_S if self._waits_its_turn else self._patience.keepalive_s
        try:
            client.connect(self._address.host, self._address.port, keepalive_s)
        except (OSError, ValueError) as error:
            if isinstance(error, TimeoutError):
                self._patience.ran_out()
            raise PfahlerError(why_unreachable(self._address, error)) from None
        if client.socket() is None:
            raise PfahlerError(why_unreachable(self._address, ConnectionResetError("it hung up")))
        return client

    def _adopt(self, client: Client) -> None:
        client.on_connect = self._on_connect
        client.on_subscribe = self._on_subscribe
        client.on_publish = self._on_publish
        client.on_unsubscribe = self._on_publish
        client.on_message = self._on_message
        self._client, self._refusal, self._awaited = client, "", {0: time.monotonic()}
        connection = client.socket()
        assert connection is not None
        self._watched = self._selector.register(connection.fileno(), selectors.EVENT_READ)

    def _serve(self, client: Client, seconds: float) -> None:
        if (connection := client.socket()) is not None:
            seconds = min(seconds, self._watch(client))
            # TLS can hold bytes that it has already taken from the socket.
            buffered = isinstance(connection, ssl.SSLSocket) and connection.pending()
            self._sleep(0 if buffered else min(seconds, 0.01) if client.want_write() else seconds)
            client.loop_read()
            client.loop_write()
        if self._refusal:
            self._drop(client, self._refusal, REDIAL_REFUSED_S)
        elif client.socket() is None:
            self._drop(client, f"{self._address} closed the connection.", REDIAL_S)
        elif time.monotonic() - next(iter(self._awaited.values()), math.inf) > self._limit_s:
            self._patience.ran_out()
            self._was_kept_waiting = not self.is_up
            self._drop(client, f"{self._address} does not answer. The Wi-Fi may be too weak here.", 0)

    def _watch(self, client: Client) -> float:
        """Probe a quiet link. Returns the seconds until the link is to be looked at again."""
        now = time.monotonic()
        if not self._awaited and now >= self._answered_at + self._patience.probe_s:
            # paho has no call for a ping. This too is answered by the broker alone, and changes nothing.
            self._awaited[client.unsubscribe(self._topic("report"))[1] or 0] = now
        if self._awaited:
            return next(iter(self._awaited.values())) + self._limit_s - now
        return self._answered_at + self._patience.probe_s - now

    def _drop(self, client: Client, problem: str, redial_s: float) -> None:
        self._selector.unregister(self._watched.fd)
        # The same id ends a session that the broker may still hold. Else a new one is better: a cluster ties
        # an id to the member that had it.
        self._client_ids += not self.is_up or client.socket() is None
        _hang_up(client)
        if self.is_up:
            self._news.append(Changed(is_up=False))
        self._client, self.is_up, self.rtt_ms = None, False, None
        self._failed(problem, redial_s)

    def _failed(self, problem: str, redial_s: float) -> None:
        if problem != self.problem:
            log.warning("%s: %s Taps are saved, and it keeps trying.", self._route.node_id, problem)
        self.problem, self._dial_at = problem, time.monotonic() + redial_s
        self._failures += 1

    def _on_connect(self, client: Client, _data: Any, _flags: Any, reason: Any, _properties: Any) -> None:
        assert self._address is not None
        if reason.is_failure:
            self._refusal = why_refused(self._address, str(reason))
        else:
            self._awaited = {0: time.monotonic()}
            client.subscribe([(topic, QOS) for topic in self._leaves])

    def _on_subscribe(self, _client: Client, _data: Any, _mid: int, reasons: Any, _properties: Any) -> None:
        # The last topic is for updates, and a node can do without those.
        if any(reason.is_failure for reason in reasons[:-1]):
            self._refusal = (
                f"{self._address} does not let this user read {self._topic('#')} and "
                f"{self._route.topics.hub_status}. Check `id`, `prefix` and the broker's topic rights."
            )
            return
        log.info("%s: connected to %s.", self._route.node_id, self._address)
        self.is_up, self.problem, self._failures, self._awaited = True, "", 0, {}
        self._was_kept_waiting = False
        self._news.append(Changed(is_up=True))

    def _on_publish(self, _client: Client, _data: Any, mid: int, _reason: Any, _properties: Any) -> None:
        if (sent := self._awaited.pop(mid, None)) is not None:
            self._answered_at = time.monotonic()
            self._patience.answered(self._answered_at - sent)
            self.rtt_ms = round((self._answered_at - sent) * 1000, 1)

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        # amqtt also sends retained messages that were never asked for.
        if leaf := self._leaves.get(message.topic):
            self._news.append(Heard(leaf, bytes(message.payload), bool(message.retain)))


def _hang_up(client: Client) -> None:
    if (connection := client.socket()) is not None:
        connection.close()
