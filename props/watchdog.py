"""Tells systemd that a service is up and still working. Outside a systemd unit it does nothing."""

import os
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

# Several beats may go missing before systemd loses patience.
BEATS_PER_TIMEOUT = 4


class Watchdog:
    def __init__(
        self, environ: Mapping[str, str] = os.environ, clock: Callable[[], float] = time.monotonic
    ) -> None:
        path = environ.get("NOTIFY_SOCKET", "")
        self._socket_path = "\0" + path[1:] if path.startswith("@") else path
        timeout_us = environ.get("WATCHDOG_USEC", "")
        self._every_s = int(timeout_us) / 1e6 / BEATS_PER_TIMEOUT if timeout_us.isdecimal() else None
        self._clock = clock
        self._due = clock()

    def ready(self) -> None:
        self._send(b"READY=1")

    def beat(self) -> None:
        """Call this from the loop whose hanging should end in a restart, as often as is handy."""
        if self._every_s is not None and (now := self._clock()) >= self._due:
            self._due = now + self._every_s
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if not self._socket_path:
            return
        # A busy systemd must not hold up a tap.
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(message, self._socket_path)
