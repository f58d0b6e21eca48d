"""The network that the nodes will meet at the venue."""

import re
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote

from hub.settings import HTTP_PORT
from props.broker import PORTS, BrokerAddress
from props.errors import InvalidInputError, quoted
from props.protocol import Topics

LONGEST_CA_FILE = 1 << 20
HOST_NAME = re.compile(r"(?=.*[A-Za-z])([A-Za-z0-9_-]{1,63}\.)*[A-Za-z0-9_-]{1,63}\.?")
CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")


@dataclass(frozen=True)
class Wifi:
    ssid: str
    password: str = field(repr=False)
    country: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "country", self.country.strip().upper().replace("UK", "GB"))
        if not re.fullmatch("([A-Z]{2})?", self.country):
            raise InvalidInputError(
                f"{quoted(self.country)} is no country's code. Give two letters, such as US."
            )
        if not 1 <= len(self.ssid_bytes) <= 32:
            raise InvalidInputError(
                f"--wifi: {quoted(self.ssid)} cannot be a network's name, which has 1 to 32 bytes. "
                "Write it as a phone shows it."
            )
        if not (self.password.isprintable() and 8 <= len(self.password.encode()) <= 63):
            raise InvalidInputError(
                "A Wi-Fi password has 8 to 63 characters, on one line. Give it as a phone would take it."
            )

    @property
    def ssid_bytes(self) -> bytes:
        return self.ssid.encode(errors="surrogateescape")


@dataclass(frozen=True)
class Site:
    topics: Topics
    http_port: int = HTTP_PORT
    broker_port: int = PORTS["mqtt"]
    hub_address: str | None = None
    outside_broker: BrokerAddress | None = None
    authority: bytes | None = None
    wifi: Wifi | None = None
    url: str | None = None
    home_assistant: bool = False

    def __post_init__(self) -> None:
        if problems := self._problems():
            raise InvalidInputError(*problems)

    @property
    def broker_for_nodes(self) -> BrokerAddress | None:
        """None if they find it by mDNS."""
        if self.hub_address is not None:
            return BrokerAddress(self.hub_address, self.broker_port)
        return self.outside_broker

    @property
    def outside_url(self) -> str | None:
        """With the hub's login, and with no character that an environment file would read as its own."""
        broker = self.outside_broker
        if broker is None or broker.user is None:
            return str(broker) if broker else None
        login = [part for part in (broker.user, broker.password) if part is not None]
        spelt = ":".join(quote(part, safe="", errors="surrogateescape") for part in login)
        return str(broker).replace("://", f"://{spelt}@")

    def _problems(self) -> list[str]:
        problems = []
        if self.hub_address is not None and self.outside_broker:
            problems.append(
                "--hub-address is for the hub's own broker, and --broker names another. Give one of them."
            )
        elif (broker := self.broker_for_nodes) and not _is_host(broker.host):
            problems.append(
                f"{'--broker' if self.outside_broker else '--hub-address'}: {quoted(broker.host)} is neither "
                "an IP address nor a host name. Write it like 192.168.8.2 or hub.local."
                + ("" if self.outside_broker else " The port goes in --broker-port.")
            )
        if (broker := self.outside_broker) and not (broker.user or "").isprintable():
            problems.append("--broker: the user's name holds a line break or the like. Take it out.")
        if self.authority and not (self.outside_broker and self.outside_broker.tls):
            problems.append(
                "--ca-file is for an outside broker with TLS. Name it with --broker mqtts://HOST."
            )
        if self.http_port == self.broker_port and not self.outside_broker:
            problems.append(f"--port and --broker-port are both {self.http_port}. Give each its own.")
        return problems


def read_authority(path: Path) -> bytes:
    """The certificates in a file, PEM or DER, and nothing else: a private key beside them stays at home."""
    with path.open("rb") as file:
        content = file.read(LONGEST_CA_FILE + 1)
    pem = b"\n".join(CERTIFICATE.findall(content)).decode().replace("\r", "") + "\n"
    if not pem.strip():
        pem = ssl.DER_cert_to_PEM_cert(content)
    with suppress(ssl.SSLError):
        if len(content) <= LONGEST_CA_FILE:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
            return pem.encode()
    raise InvalidInputError(
        f"{path}: this is no certificate that can be read. Name the PEM file, of 1 MiB at most, "
        "of the authority that signed the broker's certificate."
    )


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.lower() == "localhost"


def _is_host(text: str) -> bool:
    with suppress(ValueError):
        ip_address(text)
        return "%" not in text
    return HOST_NAME.fullmatch(text) is not None
