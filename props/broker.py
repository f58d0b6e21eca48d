"""Where a broker is, and an MQTT client set up the way that both ends need it."""

import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTv311
from paho.mqtt.enums import CallbackAPIVersion

from props.errors import InvalidInputError, PfahlerError
from props.protocol import SILENCE_S

PORTS = {"mqtt": 1883, "mqtts": 8883}
CONNECT_TIMEOUT_S = 2.0
KERNEL_WATCHES = hasattr(socket, "TCP_USER_TIMEOUT")
"""Whether the kernel ends a connection whose other machine has been out of reach for `SILENCE_S`."""

AnyClient = TypeVar("AnyClient", bound=Client)


@dataclass(frozen=True)
class BrokerAddress:
    host: str
    port: int = PORTS["mqtt"]
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False
    ca_file: Path | None = None

    @classmethod
    def parse(cls, url: str, ca_file: Path | None = None) -> "BrokerAddress":
        """Read `mqtt://[user:password@]host[:port]`, or `mqtts://…` for TLS."""
        try:
            parts = urlsplit(url.strip() if "://" in url else f"mqtt://{url.strip()}")
            port = parts.port or PORTS[parts.scheme]
        except (KeyError, ValueError):
            parts = None
        if parts is None or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
            # The URL is not repeated, because it may hold a password.
            raise InvalidInputError(
                "The broker's address cannot be read. Write it as mqtt://[user:password@]host:port, "
                "or mqtts://… for TLS. In a password, write / as %2F, # as %23 and ? as %3F."
            )
        user, password = (
            None if text is None else unquote(text) for text in (parts.username, parts.password)
        )
        return cls(parts.hostname, port, user, password, parts.scheme == "mqtts", ca_file)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"


def new_client(address: BrokerAddress, client_id: str) -> Client:
    return new_client_of(Client, address, client_id)


def new_client_of(kind: type[AnyClient], address: BrokerAddress, client_id: str) -> AnyClient:
    """Return a client for a clean session with Nagle's algorithm off. It is not yet connected."""
    client = kind(CallbackAPIVersion.VERSION2, client_id, clean_session=True, protocol=MQTTv311)
    client.connect_timeout = CONNECT_TIMEOUT_S
    client.on_socket_open = _set_up_socket
    if address.user is not None:
        client.username_pw_set(address.user, address.password)
    if address.tls:
        try:
            client.tls_set_context(ssl.create_default_context(cafile=address.ca_file))
        except OSError as error:
            raise PfahlerError(
                f"{address.ca_file}: this is no certificate that can be read ({error.strerror or error}). "
                "Name the PEM file of the authority that signed the broker's certificate."
            ) from None
    return client


def _set_up_socket(_client: Client, _userdata: Any, sock: Any) -> None:
    # With Nagle's algorithm, a small message waits some 40 ms for the last one's acknowledgement.
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if KERNEL_WATCHES:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 1)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 1)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(SILENCE_S * 1000))
