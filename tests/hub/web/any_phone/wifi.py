"""An HTTP proxy that leads to one hub alone, and can go silent as the Wi-Fi does out of range."""

import socket
import threading
from contextlib import contextmanager, suppress

from tests.browser import LAN_NAME


class Wifi:
    def __init__(self):
        self.hub_port = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_in_range = True
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self._drop_all()

    @contextmanager
    def out_of_range(self):
        self._is_in_range = False
        yield
        self._drop_all()
        self._is_in_range = True

    def _drop_all(self):
        while self._sockets:
            with self._sockets.pop() as connection, suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(phone := self._listener.accept()[0])
                threading.Thread(target=self._connect, args=[phone], daemon=True).start()

    def _connect(self, phone):
        with suppress(OSError):
            # A browser also asks for things of its own, from other hosts.
            if f" http://{LAN_NAME}/".encode() not in phone.recv(64, socket.MSG_PEEK):
                phone.shutdown(socket.SHUT_RDWR)
                return
            self._sockets.append(hub := socket.create_connection(("127.0.0.1", self.hub_port)))
            threading.Thread(target=self._carry, args=[hub, phone], daemon=True).start()
            self._carry(phone, hub)

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if self._is_in_range:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)
