"""The load generator: each node is a bare MQTT socket, which costs far less than any responder."""

import json
import secrets
import select
import socket
import time
from collections import Counter

PUBLISH, PUBACK = 0x30, 0x40
PATIENCE_S = 20
GREETING_BYTES = 4 + 6  # CONNACK, and SUBACK for two topics


def _text(text):
    return len(text).to_bytes(2) + text.encode()


def _packet(first, body):
    size, head = len(body), [first]
    while size > 127:
        size, low = divmod(size, 128)
        head.append(low | 128)
    return bytes([*head, size]) + body


class Node:
    def __init__(self, port, prefix, name):
        self.name, self.boot, self.seq, self.began = name, secrets.token_hex(6), 0, None
        self._topic = f"{prefix}/nodes/{name}/"
        self._unread, self._packet_id = b"", 0
        self.sock = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.sock.settimeout(None)
        topics = b"".join(_text(self._topic + leaf) + b"\1" for leaf in ("verdict", "state"))
        self.sock.sendall(
            _packet(0x10, _text("MQTT") + b"\4\2\0\0" + _text(self.boot)) + _packet(0x82, b"\0\1" + topics)
        )
        self.sock.recv(GREETING_BYTES, socket.MSG_WAITALL)

    def heartbeat(self):
        self._publish("status", f'{{"v":1,"online":true,"boot":"{self.boot}","sent_ms":{_now_ms()}}}')

    def tap(self, uid, side, age_ms=0, leaf="report"):
        self.seq += 1
        now = _now_ms()
        self.began = time.perf_counter()
        self._publish(
            leaf,
            f'{{"v":1,"boot":"{self.boot}","seq":{self.seq},"type":"tap","uid":"{uid}","side":"{side}",'
            f'"at_ms":{now - age_ms},"sent_ms":{now}}}',
        )

    def read(self):
        """The verdict on the tap under way, if it has come."""
        data, verdict, acks = self._unread + self.sock.recv(65536), None, b""
        while (bounds := _bounds(data)) is not None:
            first, body, data = data[0], data[bounds[0] : bounds[1]], data[bounds[1] :]
            if first & 0xF0 == PUBLISH:
                end = 2 + int.from_bytes(body[:2])
                acks += bytes([PUBACK, 2]) + body[end : end + 2]
                if body[:end].endswith(b"/verdict"):
                    verdict = json.loads(body[end + 2 :].decode())
                    assert (verdict["boot"], verdict["seq"]) == (self.boot, self.seq), verdict
        self._unread = data
        if acks:
            self.sock.sendall(acks)
        return verdict

    def _publish(self, leaf, payload):
        self._packet_id = self._packet_id % 65535 + 1
        body = _text(self._topic + leaf) + self._packet_id.to_bytes(2) + payload.encode()
        self.sock.sendall(_packet(PUBLISH | 2, body))


def _now_ms():
    return round(time.monotonic() * 1000)


def _bounds(data):
    """Where the first packet's body begins and ends, if all of it is there."""
    size = 0
    for place, byte in enumerate(data[1:5]):
        size |= (byte & 127) << 7 * place
        if byte < 128:
            return (place + 2, place + 2 + size) if len(data) >= place + 2 + size else None
    return None


class Load:
    """Nodes under one prefix. Like real ones, each has one report under way at a time."""

    def __init__(self, port, prefix, names):
        self.nodes = {name: Node(port, prefix, name) for name in names}
        self.codes = Counter()
        self._by_socket = {node.sock.fileno(): node for node in self.nodes.values()}
        self._poll = select.poll()
        for descriptor in self._by_socket:
            self._poll.register(descriptor, select.POLLIN)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in self.nodes.values():
            node.sock.close()

    def answered(self, wait_s):
        """Each node whose verdict comes within one wait, with the seconds that it took."""
        for descriptor, _ in self._poll.poll(max(wait_s, 0) * 1000):
            node = self._by_socket[descriptor]
            if verdict := node.read():
                self.codes[verdict.get("code")] += 1
                took, node.began = time.perf_counter() - node.began, None
                yield node, took

    def one(self, name, uid, side, age_ms=0):
        """The seconds from one report to its verdict."""
        self.nodes[name].tap(uid, side, age_ms)
        deadline = time.monotonic() + PATIENCE_S
        while not (answers := list(self.answered(1))):
            assert time.monotonic() < deadline, f"{name} got no verdict"
        return answers[0][1]

    def burst(self, taps, each, leaf="report"):
        """Taps a second, when every node sends its next report as soon as it has its verdict."""
        left, waiting = dict.fromkeys(taps, each), len(taps)
        began = time.perf_counter()
        for name in taps:
            self.nodes[name].tap(*next(taps[name]), leaf=leaf)
        while waiting:
            assert time.perf_counter() - began < 10 * PATIENCE_S, "the burst got stuck"
            for node, _ in self.answered(1):
                left[node.name] -= 1
                if left[node.name]:
                    node.tap(*next(taps[node.name]), leaf=leaf)
                else:
                    waiting -= 1
        return each * len(taps) / (time.perf_counter() - began)

    def steady(self, taps, rate, seconds):
        """The seconds that each tap took, at a fixed rate from all nodes in turn, with their heartbeats."""
        nodes, took = list(self.nodes.values()), []
        began, sent, beats = time.perf_counter(), 0, 0
        while len(took) < rate * seconds:
            now = time.perf_counter() - began
            assert now < seconds + PATIENCE_S, "a tap got no verdict"
            next_tap, next_beat = sent / rate, beats * 2 / len(nodes) + 0.013
            if now >= next_tap and sent < rate * seconds and (node := nodes[sent % len(nodes)]).began is None:
                node.tap(*next(taps[node.name]))
                sent += 1
            elif now >= next_beat:
                nodes[beats % len(nodes)].heartbeat()
                beats += 1
            else:
                took += [each for _, each in self.answered(max(min(next_tap, next_beat) - now, 0.001))]
        return took
