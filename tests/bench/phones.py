"""Phones as bare sockets, so that many can press at the same moment."""

import json
import socket
import time
from http.client import HTTPResponse


class Phone:
    def __init__(self, port, player, token):
        self.player, self._token = player, token
        self.sock = socket.create_connection(("127.0.0.1", port), 60)
        self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def ask(self, path, given=None):
        body = "" if given is None else json.dumps(given)
        head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {self._token}\r\nContent-Type: application/json"
        request = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}"
        self._began = time.perf_counter()
        self.sock.sendall(f"{request}\r\n\r\n{body}".encode())

    def press(self, action):
        self.ask("/api/actions", {"do": action, "player": self.player})

    def answer(self):
        """Wait for the answer. Returns its body, and the seconds since the request."""
        response = HTTPResponse(self.sock)
        response.begin()
        body = response.read()
        assert response.status == 200, body
        return body, time.perf_counter() - self._began

    def close(self):
        self.sock.close()


def phones_of(hub, stack, count):
    """A phone for each of the last players, closed with the stack."""
    links = list(hub.get("/api/links").items())[-count:]
    phones = [Phone(hub.port, player, link["token"]) for player, link in links]
    for phone in phones:
        stack.callback(phone.close)
    return phones
