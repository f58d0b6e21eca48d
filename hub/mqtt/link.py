"""The hub's connection to its broker. One thread does all that touches it, so nothing is locked."""

import logging
import secrets
import selectors
import socket
import ssl
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, cast

from paho.mqtt.client import Client
from paho.mqtt.reasoncodes import ReasonCode

from hub.mqtt.express import ExpressClient
from hub.referee.right_of_way import RightOfWay
from props.broker import BrokerAddress, new_client, new_client_of
from props.protocol import KEEPALIVE_S, QOS

log = logging.getLogger("pfahler")

RETRY_S = 0.25
IDLE_S = 0.25
# Reading stops here so that what has been read is answered, however fast a flood comes.
READS_A_TURN = 1000
READ, WRITE = selectors.EVENT_READ, selectors.EVENT_WRITE


class Listener(Protocol):
    """Something that talks through the link. The link's thread calls these."""

    def topics(self) -> list[str]:
        """Return the topics to subscribe to."""

    def connected(self) -> None:
        """Handle a new connection, once subscribed. The broker may have forgotten everything."""

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        """Handle a message, whose topic may be another listener's."""

    def work(self) -> bool:
        """Called after each spell of reading, and a few times a second. True if there is more to do."""


class Link:
    def __init__(
        self, address: BrokerAddress, will: tuple[str, bytes], way: RightOfWay | None = None
    ) -> None:
        self.address = address
        self.keepalive_s = KEEPALIVE_S
        self.sent_lightly: tuple[str, ...] = ()
        """The endings of the topics that are published with QoS 0."""
        self.subscribed = False
        self.problem: str | None = None
        """Why there is no connection, in words for the organiser."""
        self.turns = 0
        self._will = will
        self._way = way or RightOfWay()
        self._listeners: list[Listener] = []
        self._client: ExpressClient | None = None
        self._waiting: deque[tuple[str, bytes, bool]] = deque(maxlen=10_000)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="gateway", daemon=True)
        self._bell: socket.socket | None = None

    def add(self, listener: Listener) -> None:
        """Add a listener. Call it before the link starts."""
        self._listeners.append(listener)

    def __enter__(self) -> "Link":
        new_client(self.address, "")  # A certificate that cannot be read is better told now.
        self._ear, self._bell = socket.socketpair()
        self._bell.setblocking(False)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join()
        if self._bell:
            self._bell.close()
        self._ear.close()

    def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        """Send a message, from any thread. With no connection it is dropped, as it would go stale."""
        if not self.subscribed:
            return
        if threading.current_thread() is not self._thread:
            self._waiting.append((topic, payload, retain))
            self.wake()
        elif self._client:
            self._client.send(topic, payload, 0 if topic.endswith(self.sent_lightly) else QOS, retain)

    def flush(self) -> None:
        """Send now what a listener has published, and not only at the end of this turn."""
        if self._client:
            with suppress(OSError):  # The end of the turn will find the same.
                self._client.flush()

    def wake(self) -> None:
        """Have the listeners work now."""
        if self._bell and threading.current_thread() is not self._thread:
            with suppress(OSError):  # A full bell has been rung enough.
                self._bell.send(b"!")

    def _run(self) -> None:
        while not self._stopping.is_set():
            # A new client each time, so that nothing left unsent goes out stale.
            self._client = client = self._new_client()
            try:
                client.connect(self.address.host, self.address.port, self.keepalive_s)
                self._serve(client)
            except ssl.SSLError as error:
                self._complain(f"failed its TLS check ({error.reason}). Check its name, and --ca-file")
            except (OSError, ValueError) as error:
                self._complain(f"cannot be reached ({error}). Check that it runs, and its address")
            self.subscribed = False
            self._waiting.clear()
            if isinstance(sock := client.socket(), socket.socket):
                sock.close()
            self.turns += 1
            self._stopping.wait(RETRY_S)

    def _new_client(self) -> ExpressClient:
        client = new_client_of(ExpressClient, self.address, f"pfahler-hub-{secrets.token_hex(5)}")
        client.will_set(*self._will, qos=QOS, retain=True)
        client.on_connect = self._on_connect
        client.on_subscribe = self._on_subscribe
        return client

    def _serve(self, client: ExpressClient) -> None:
        """Until the connection is lost, or the hub stops. Either way the broker sends the will."""
        busy = False
        with suppress(ConnectionResetError, BrokenPipeError), selectors.DefaultSelector() as selector:
            selector.register(self._ear, READ)
            watched = selector.register(cast(socket.socket, client.socket()), READ)
            while client.socket() is not None and not self._stopping.is_set():
                if watched.events != (wanted := READ | WRITE if client.unsent else READ):
                    watched = selector.modify(watched.fileobj, wanted)
                ready = selector.select(0 if busy else IDLE_S)
                with self._way.taken:
                    for key, events in ready:
                        if key.fileobj is self._ear:
                            self._ear.recv(4096)
                        elif events & READ:
                            self._read(client)
                    busy = self.subscribed and self._work()
                    client.loop_misc()
                    if client.socket() is not None:
                        client.flush()
                self.turns += 1
        if not self._stopping.is_set() and (self.subscribed or self.problem is None):
            self._complain("has dropped the connection. Check that it runs, and whether it wants TLS")

    def _read(self, client: ExpressClient) -> None:
        count = 0
        while True:
            before = count
            for message in client.receive():
                count += 1
                for listener in self._listeners:
                    _guarded(listener.receive, *message)
            if count == before or not 1 < count < READS_A_TURN or client.socket() is None:
                return
            # In a burst, the broker holds back the rest until these are acknowledged.
            client.flush()

    def _work(self) -> bool:
        busy = [_guarded(listener.work) for listener in self._listeners]
        while self._waiting:
            self.publish(*self._waiting.popleft())
        return any(busy)

    def _on_connect(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _more: Any) -> None:
        if not reason.is_failure:
            client.subscribe([(topic, QOS) for listener in self._listeners for topic in listener.topics()])
        elif str(reason) in ("Not authorized", "Bad user name or password"):
            self._complain("says that the user name or the password is wrong. Mend them in --broker")
        else:
            self._complain(f"refuses the hub ({reason}). Look in its log")

    def _on_subscribe(
        self, _client: Client, _data: Any, _id: int, reasons: list[ReasonCode], _more: Any
    ) -> None:
        if any(reason.is_failure for reason in reasons):
            self._complain("does not let the hub subscribe. Give its user the right to read the topics")
            return
        if self.problem:
            log.info("The broker at %s is back.", self.address)
        self.subscribed, self.problem = True, None
        for listener in self._listeners:
            _guarded(listener.connected)

    def _complain(self, fault: str) -> None:
        self.problem = f"The broker at {self.address} {fault}. The hub keeps trying."


def _guarded(call: Callable[..., bool | None], *arguments: object) -> bool | None:
    try:
        return call(*arguments)
    except Exception:
        # One fault must not silence every door for the rest of the game.
        log.exception("The gateway met a fault, and goes on.")
        return False
