"""One connection to the broker, on a socket that never blocks. chumicro-mqtt makes and reads the packets."""

import errno
from typing import Any

from chumicro_mqtt._wire import (
    PACKET_CONNACK,
    PACKET_PINGREQ,
    PACKET_PINGRESP,
    PACKET_PUBACK,
    PACKET_SUBACK,
    MQTTError,
    PacketDecoder,
    ParsedAck,
    ParsedPublish,
    encode_connect,
    encode_puback,
    encode_publish,
    encode_subscribe,
)

from firmware.micro.port import select, socket
from nodes.patience import Patience
from props.errors import PfahlerError
from props.protocol import QOS

MOST_UNSENT = 4096
# Half of what the protocol allows, as each message is copied twice. A longer one is skipped.
LONGEST_MESSAGE = 2048
LOGIN_REFUSALS = (4, 5)
NO_RIGHTS = 0x80
# The packet ids under which the answer to a ping is awaited, and the CONNACK and then the SUBACK.
PING, GREETING = 0, 1

Message = tuple[str, bytes, bool]


class ConnectionLostError(PfahlerError):
    """The connection is of no more use. The message says why."""


class ConnectionRefusedByBrokerError(ConnectionLostError):
    """The broker does not want this node, so there is no hurry to ask again."""


class BrokerSilentError(ConnectionLostError):
    """The broker did not answer in time. A new connection may well work at once."""


class Decoder(PacketDecoder):  # type: ignore[misc]
    """The library's decoder, made to keep the retain flag and to serve one connection after another."""

    def empty(self) -> None:
        self._reset_drain_state()
        self._buffer_length = self._read_offset = 0

    def _parse_publish(self, fixed_byte: int, *place: Any) -> Any:
        packet = super()._parse_publish(fixed_byte, *place)
        packet.retained = bool(fixed_byte & 1)
        return packet


# Made once, at the start: later the heap may have no piece of this size.
DECODER = Decoder(rx_buffer_size=LONGEST_MESSAGE)


class Connection:
    """Starts to connect, with `login` as the arguments of MQTT's CONNECT. Raises OSError if it cannot."""

    def __init__(
        self,
        address: tuple[str, int],
        login: dict[str, Any],
        topics: list[str],
        patience: Patience,
        now: float,
    ) -> None:
        self.is_open = self.is_up = False
        self.rtt_ms: int | None = None
        self._topics = topics
        self._patience = patience
        self._answered_at = now
        self._decoder = DECODER
        self._decoder.empty()
        self._unsent: bytes = encode_connect(keep_alive_seconds=patience.keepalive_s, **login)
        self._awaited = {GREETING: now}
        self._packet_id = GREETING
        self._socket: Any = socket.socket()
        self._poll = select.poll()
        try:
            self._dial(address)
        except OSError:
            self.close()
            raise

    def publish(self, topic: str, payload: bytes, retain: bool, now: float) -> None:
        """Queue a message. The next `serve` sends it."""
        if len(self._unsent) < MOST_UNSENT:
            self._packet_id = self._packet_id + 1 if self._packet_id < 0xFFFF else GREETING + 1
            self._awaited[self._packet_id] = now
            self._unsent += encode_publish(
                topic=topic, payload=payload, qos=QOS, retain=retain, packet_id=self._packet_id
            )

    def wait(self, ms: int) -> None:
        """Send what is queued, and rest until something comes. Raises ConnectionLostError."""
        self._send()
        for _, events in self._poll.poll(ms):
            if not self.is_open:
                if events & (select.POLLERR | select.POLLHUP):
                    raise ConnectionLostError("No broker listens there. Start the hub.")
                self.is_open = True
                self._poll.modify(self._socket, select.POLLIN)

    def serve(self, now: float) -> list[Message]:
        """Return the topic, payload and retain flag of each message that has come.

        Raises ConnectionLostError.
        """
        messages: list[Message] = []
        try:
            if self.is_open and self._receive():
                while packet := self._decoder.read_next():
                    self._take(packet, messages, now)
        except (MemoryError, MQTTError, OSError, ValueError) as error:
            raise ConnectionLostError(f"The connection broke ({error!r}).") from None
        if self._awaited and now - min(self._awaited.values()) > self._patience.limit_s:
            self._patience.ran_out()
            raise BrokerSilentError("The broker does not answer. The Wi-Fi may be too weak here.")
        if not self._awaited and now >= self._answered_at + self._patience.probe_s:
            self._awaited[PING] = now
            self._unsent += PACKET_PINGREQ
        self._send()
        return messages

    def close(self) -> None:
        """Hang up with no DISCONNECT, so that the broker sends the last will."""
        self._socket.close()

    def _dial(self, address: tuple[str, int]) -> None:
        self._socket.setblocking(False)
        # With Nagle's algorithm, a small message waits for the last one's acknowledgement.
        self._socket.setsockopt(getattr(socket, "IPPROTO_TCP", 6), getattr(socket, "TCP_NODELAY", 1), 1)
        self._poll.register(self._socket, select.POLLOUT)
        try:
            # The host is a number, so nothing is looked up.
            self._socket.connect(socket.getaddrinfo(address[0], address[1])[0][-1])
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                raise

    def _send(self) -> None:
        if self._unsent and self.is_open:
            try:
                self._unsent = self._unsent[self._socket.write(self._unsent) or 0 :]
            except OSError as error:
                raise ConnectionLostError(f"The connection broke ({error!r}).") from None

    def _receive(self) -> bool:
        count = self._socket.readinto(self._decoder.fill_buffer(), self._decoder.fill_capacity())
        if count == 0:
            raise ConnectionLostError("The broker closed the connection.")
        self._decoder.advance(count or 0)
        return count is not None

    def _take(self, packet: Any, messages: list[Message], now: float) -> None:
        if isinstance(packet, ParsedAck):
            self._take_ack(packet, now)
            return
        if packet.packet_id is not None:
            self._unsent += encode_puback(packet_id=packet.packet_id)
        # Anything else was too long, and has been skipped.
        if isinstance(packet, ParsedPublish):
            messages.append((packet.topic, packet.payload, packet.retained))

    def _take_ack(self, ack: Any, now: float) -> None:
        if ack.packet_type in (PACKET_PUBACK, PACKET_PINGRESP):
            if (sent := self._awaited.pop(ack.packet_id or PING, None)) is not None:
                self._patience.answered(now - sent)
                self._answered_at, self.rtt_ms = now, round((now - sent) * 1000)
        elif ack.packet_type == PACKET_CONNACK:
            if ack.return_code in LOGIN_REFUSALS:
                raise ConnectionRefusedByBrokerError("Wrong password. Set this board up from the hub's data.")
            if ack.return_code:
                raise ConnectionRefusedByBrokerError("The broker refused the connection. See its log.")
            self._awaited[GREETING] = now
            self._unsent += encode_subscribe(
                packet_id=GREETING, subscriptions=[(topic, QOS) for topic in self._topics]
            )
        elif ack.packet_type == PACKET_SUBACK:
            # The last topic is for updates, and a node can do without those.
            if NO_RIGHTS in ack.granted_qos[:-1]:
                raise ConnectionRefusedByBrokerError("The broker does not let this node read its topics.")
            self._awaited.pop(GREETING, None)
            self.is_up = True
