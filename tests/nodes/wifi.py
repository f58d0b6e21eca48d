"""A TCP relay on loopback that fails as Wi-Fi does."""

import selectors
import socket
import threading
from contextlib import suppress
from dataclasses import replace


class Wifi:
    """Out of range, nothing is closed and nothing arrives: a connection from then stays dead for good."""

    def __init__(self, broker):
        self._broker = broker
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = replace(broker, port=self._listener.getsockname()[1])
        self.in_range = True
        self._peers = {}
        self._dead = set()
        self._closing = False
        self._thread = threading.Thread(target=self._relay, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        for end in (self._listener, *self._peers):
            end.close()

    def lose_connections(self):
        """Those that are open go dead, with no word to either end. New ones work."""
        self._dead.update(list(self._peers))

    def _relay(self):
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            while not self._closing:
                for key, _ in selector.select(0.05):
                    if key.fileobj is self._listener:
                        self._accept(selector)
                    elif not self._carry(key.fileobj):
                        selector.unregister(key.fileobj)

    def _accept(self, selector):
        near, _ = self._listener.accept()
        far = socket.create_connection((self._broker.host, self._broker.port))
        self._peers |= {near: far, far: near}
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            selector.register(end, selectors.EVENT_READ)

    def _carry(self, end):
        data, peer = b"", self._peers[end]
        with suppress(OSError):
            data = end.recv(65536)
        if not self.in_range:
            self._dead |= {end, peer}
        if end not in self._dead:
            with suppress(OSError):
                peer.sendall(data) if data else peer.shutdown(socket.SHUT_WR)
        return bool(data)
