"""The address that the hub's own broker listens on."""

import errno
import os
import socket
import sys
import time
from dataclasses import dataclass, replace
from ipaddress import IPv4Address, IPv6Address, ip_address

from props.errors import PfahlerError, quoted

# The broker of a hub that was just killed needs a moment to go.
PORT_PATIENCE_S = 1.0
PROBE_S = 0.2
STOP_SERVICE = {
    "win32": "`sc config mosquitto start= demand` and `net stop mosquitto`, as an administrator",
    "darwin": "`brew services stop mosquitto`",
}


@dataclass(frozen=True)
class Listener:
    ip: IPv4Address | IPv6Address
    port: int

    @classmethod
    def at(cls, host: str, port: int) -> "Listener":
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, ValueError):
            raise PfahlerError(_not_ours(host)) from None
        addresses = (ip_address(entry[4][0]) for entry in found)
        return cls(min(addresses, key=lambda address: address.version), port)

    @property
    def local_host(self) -> str:
        """Where a program on this machine reaches it."""
        return "127.0.0.1" if self.ip.is_unspecified else str(self.ip)

    def with_free_port(self) -> "Listener":
        """Return it with a port that is free, choosing one for port 0. Raises PfahlerError if it is taken."""
        deadline = time.monotonic() + PORT_PATIENCE_S
        while True:
            try:
                return replace(self, port=self._try_port())
            except OSError as error:
                if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                    raise PfahlerError(self._explain(error)) from None
            time.sleep(0.02)

    def is_answering(self) -> bool:
        """Return whether some program on this machine accepts connections at this port."""
        try:
            socket.create_connection((self.local_host, self.port), PROBE_S).close()
        except OSError:
            return False
        return True

    def _try_port(self) -> int:
        # Windows and macOS can bind 0.0.0.0 beside another's 127.0.0.1, which the hub would then reach.
        if self.port and sys.platform != "linux" and self.is_answering():
            raise OSError(errno.EADDRINUSE, "The port is in use")
        with socket.socket(socket.AF_INET if self.ip.version == 4 else socket.AF_INET6) as probe:
            if os.name == "posix":
                # As the broker will: the last run's closed connections do not hold the port.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((str(self.ip), self.port))
            return int(probe.getsockname()[1])

    def _explain(self, error: OSError) -> str:
        if error.errno == errno.EADDRINUSE:
            stop = STOP_SERVICE.get(sys.platform, "`sudo systemctl disable --now mosquitto`")
            return (
                f"The broker's port {self.port} is in use, by another hub or by the service that comes with "
                f"Mosquitto. Stop that service with {stop}, or choose another port with --broker-port, "
                f"or use the broker that is there with --broker mqtt://{self.local_host}:{self.port}."
            )
        if error.errno == errno.EADDRNOTAVAIL:
            return _not_ours(str(self.ip))
        return (
            f"The broker cannot listen on port {self.port} of {self.ip}: {error.strerror}. "
            "Choose a port above 1023 with --broker-port."
        )


def _not_ours(host: str) -> str:
    return (
        f"--host: {quoted(host)} is not an address of this machine. "
        "Use 0.0.0.0 to serve the network, or 127.0.0.1 for this machine alone."
    )
