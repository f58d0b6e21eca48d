"""A paho client with a short cut for the two packets of a tap: PUBLISH and PUBACK.

paho connects, signs in, subscribes, does TLS and keeps the link alive. But for each message it makes
several system calls and objects, and remembers what it would resend, which the hub never does. That
was a third of the cost of a tap. So messages are framed here, with one call to read all that has come
and one to write all that is to go.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from paho.mqtt.client import PUBACK, PUBLISH, Client

READ_BYTES = 65536
KIND, QOS_1, QOS_2, RETAIN = 0xF0, 0x02, 0x04, 0x01
LAST_PACKET_ID = 65535

Message = tuple[str, bytes, bool]
"""A topic, a payload, and whether it is retained."""


class ExpressClient(Client):
    """For one thread, and for subscriptions of QoS 1 at most."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.unsent = bytearray()
        self._unread = bytearray()
        self._for_paho = bytearray()
        self._packet_id = 0

    def send(self, topic: str, payload: bytes, qos: int, retain: bool) -> None:
        """Publish with QoS 0 or 1, at the next `flush`."""
        name, packet_id = topic.encode(), b""
        if qos:
            self._packet_id = self._packet_id % LAST_PACKET_ID + 1
            packet_id = self._packet_id.to_bytes(2)
        unsent, size = self.unsent, 2 + len(name) + len(packet_id) + len(payload)
        unsent.append(PUBLISH | qos << 1 | retain)
        while size > 127:
            unsent.append(size & 127 | 128)
            size >>= 7
        unsent += b"%c%s%s%s%s" % (size, len(name).to_bytes(2), name, packet_id, payload)

    def flush(self) -> None:
        """Send as much as the socket takes. Raises OSError if the connection is lost."""
        if self.want_write():
            self.loop_write()  # paho holds back what it was asked to send within a callback.
        if self.unsent:
            with suppress(BlockingIOError):
                del self.unsent[: super()._sock_send(self.unsent)]

    def receive(self) -> Iterator[Message]:
        """Yield the messages that the socket holds. Raises OSError if the connection is lost."""
        try:
            data = super()._sock_recv(READ_BYTES)
        except BlockingIOError:
            return
        if not data:
            raise ConnectionResetError
        unread = self._unread
        unread += data
        while bounds := _body_of_first_packet(unread):
            first, (start, end) = unread[0], bounds
            packet = bytes(unread[:end])
            del unread[:end]
            if first & (KIND | QOS_2) == PUBLISH:
                yield self._message(first, packet[start:])
            elif first != PUBACK:
                self._for_paho += packet
                self.loop_read()

    def _message(self, first: int, body: bytes) -> Message:
        start = topic_end = 2 + int.from_bytes(body[:2])
        if first & QOS_1:
            start += 2
            self.unsent += b"%c\2%s" % (PUBACK, body[topic_end:start])
        return body[2:topic_end].decode(errors="replace"), body[start:], bool(first & RETAIN)

    def _sock_recv(self, bufsize: int) -> bytes:
        if not self._for_paho:
            raise BlockingIOError
        taken = bytes(self._for_paho[:bufsize])
        del self._for_paho[:bufsize]
        return taken

    def _sock_send(self, buf: bytes | bytearray) -> int:
        self.unsent += buf
        return len(buf)


def _body_of_first_packet(data: bytearray) -> tuple[int, int] | None:
    """Return where the first packet's body starts and ends, or None until all of it has come."""
    size = 0
    for place, byte in enumerate(data[1:5]):
        size |= (byte & 127) << 7 * place
        if byte < 128:
            start = place + 2
            return (start, start + size) if len(data) >= start + size else None
    if len(data) > 4:
        raise ConnectionError("it does not speak MQTT")
    return None
