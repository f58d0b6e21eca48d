"""Asks for the hub by mDNS, without waiting for the answer.

The question comes from a port other than 5353, so the hub answers to that port alone (RFC 6762, 6.7), and
the board need not listen to the multicast group.
"""

import struct
from typing import Any

from firmware.micro.port import socket

GROUP, PORT = "224.0.0.251", 5353
QUESTION = b"\0\1\0\0\0\1\0\0\0\0\0\0\x08_pfahler\x04_tcp\x05local\0\0\x0c\0\1"
A, TXT, SRV = 1, 16, 33
LONGEST_ANSWER = 1024


class Search:
    """Sends one question for the hub. Raises OSError if it cannot be sent."""

    def __init__(self, prefix: str, own_address: str) -> None:
        self._prefix = prefix
        self._own_address = own_address
        self._socket: Any = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.setblocking(False)
            self._socket.sendto(QUESTION, socket.getaddrinfo(GROUP, PORT)[0][-1])
        except OSError:
            self.close()
            raise

    def found(self) -> tuple[str, int] | None:
        """Return the broker's address and port, if the hub with this prefix has answered by now."""
        try:
            return broker_in(self._socket.recv(LONGEST_ANSWER), self._prefix, self._own_address)
        except (OSError, IndexError, ValueError):
            return None

    def close(self) -> None:
        self._socket.close()


def broker_in(answer: bytes, prefix: str, own_address: str) -> tuple[str, int] | None:
    """Return the broker's address and port in an answer, or None if it is not from the hub with this prefix.

    Raises IndexError or ValueError for an answer that is cut short.
    """
    counts = struct.unpack(">4H", answer[4:12])
    at, port, hosts, is_ours = 12, 0, [], False
    for _ in range(counts[0]):
        at = _past_name(answer, at) + 4
    for _ in range(sum(counts[1:])):
        at = _past_name(answer, at) + 10
        kind, _, _, size = struct.unpack(">HHIH", answer[at - 10 : at])
        data = answer[at : at + size]
        at += size
        if kind == A and len(data) == 4:
            hosts.append(".".join(str(byte) for byte in data))
        elif kind == SRV:
            port = data[4] << 8 | data[5]
        elif kind == TXT:
            wanted = b"prefix=" + prefix.encode()
            # A board cannot use a broker that wants TLS.
            is_ours = bytes([len(wanted)]) + wanted in data and b"tls=" not in data
    if not (is_ours and port and hosts):
        return None
    # A hub with a cable and Wi-Fi has two addresses. Take the one that is most like ours.
    return min(hosts, key=lambda host: _number(host) ^ _number(own_address)), port


def _past_name(answer: bytes, at: int) -> int:
    while 0 < answer[at] < 0xC0:
        at += answer[at] + 1
    return at + (2 if answer[at] else 1)


def _number(address: str) -> int:
    return int.from_bytes(bytes(int(part) for part in address.split(".")), "big")
