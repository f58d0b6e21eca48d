"""How a hub is to be run."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from hub.referee.source import OnChange
from props.broker import PORTS, BrokerAddress
from props.errors import Unreadable, quoted
from props.protocol import Topics

LOOPBACK = "127.0.0.1"
HTTP_PORT = 8080
BUNDLES = "bundles"
"""The folder in the data directory that `pfahler provision` writes, unless it is given another."""
PAGES_URL = re.compile(r"https?://[A-Za-z0-9_.:\[\]-]+(/[A-Za-z0-9_./~-]*)?")


@dataclass(frozen=True)
class Settings:
    game: Path
    data: Path
    host: str = LOOPBACK
    port: int = HTTP_PORT
    broker: BrokerAddress | None = None
    """With none, the hub starts its own, on `broker_port`."""
    broker_port: int = PORTS["mqtt"]
    topics: Topics = field(default_factory=Topics)
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    on_change: OnChange = "stop"
    home_assistant: bool = False


def pages_url(typed: str) -> str:
    """Where phones reach the hub, from what was given as --url."""
    url = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    if not PAGES_URL.fullmatch(url):
        raise Unreadable(f"--url: {quoted(typed)} cannot be used. Write it like http://192.168.8.2:8080.")
    return url
