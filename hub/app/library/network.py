"""The one port on which the library and the game are served, to this machine alone or to phones too."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from wsgiref.types import WSGIApplication

from hub.addresses import EVERY_ADDRESS
from hub.app.library.transfer import LARGEST_UPLOAD
from hub.app.provision.site import is_loopback
from hub.settings import LOOPBACK
from hub.web.server import listen, serving
from props.discovery import lan_address
from props.errors import PfahlerError

# Room for the form that a file comes in.
LARGEST_BODY = LARGEST_UPLOAD + 1_000_000


@dataclass(frozen=True)
class Visitor:
    """Another device that has reached the port, and when it did."""

    address: str
    time: str


class Network:
    """Listens at `host`. Only the library's own thread may open, move and close it."""

    def __init__(self, host: str, port: int, find_address: Callable[[], str | None] = lan_address) -> None:
        self.host, self.port = LOOPBACK if host == "localhost" else host, port
        self.wanted = self.host
        """Differs from `host` while the switch is being thrown."""
        self.can_switch = self.host in (LOOPBACK, EVERY_ADDRESS[0])
        """False if it was given one address to keep to."""
        self.visitor: Visitor | None = None
        """The latest other device that got through."""
        self.problem: str | None = None
        self._find_address = find_address
        self._serving = ExitStack()

    @property
    def lets_phones_in(self) -> bool:
        return self.wanted in EVERY_ADDRESS or not is_loopback(self.wanted)

    @property
    def own_url(self) -> str:
        """Where this machine's browser finds the pages."""
        return self._url({"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host))

    @property
    def phones_url(self) -> str | None:
        """Where a phone finds them once it is let in. None if this machine is on no network."""
        address = self._find_address() if self.can_switch or self.host in EVERY_ADDRESS else self.host
        return self._url(address) if address else None

    def open(self, app: WSGIApplication) -> None:
        """Serve the app. Raises PfahlerError if the port cannot be had."""
        listener = self._serving.enter_context(listen(self.host, self.port))
        self.port = listener.getsockname()[1]
        self._serving.enter_context(serving(app, listener, largest_body=LARGEST_BODY))

    def move(self, app: WSGIApplication) -> None:
        """Listen at `wanted`, or as before if that fails. Every connection is closed."""
        self.close()
        before, self.host, self.visitor, self.problem = self.host, self.wanted, None, None
        try:
            self.open(app)
        except PfahlerError as error:
            self.host = self.wanted = before
            self.problem = str(error)
            self.open(app)

    def close(self) -> None:
        self._serving.close()

    def note_request(self, address: str) -> None:
        """Remember a request from another device. One a minute is enough, as telling takes a moment."""
        is_fresh = self.visitor is not None and self.visitor.time == time.strftime("%H:%M")
        if not is_fresh and not ip_address(address).is_loopback and self._url(address) != self.phones_url:
            self.visitor = Visitor(address, time.strftime("%H:%M"))

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
