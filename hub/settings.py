"""How a hub is to be run."""

from dataclasses import dataclass, field
from pathlib import Path

from hub.referee.source import OnChange
from props.broker import PORTS, BrokerAddress
from props.protocol import Topics

LOOPBACK = "127.0.0.1"
HTTP_PORT = 8080
BUNDLES = "bundles"
"""The folder in the data directory that `pfahler provision` writes, unless it is given another."""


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
    cluster: bool = False
    """Whether the outside broker is a cluster, which may retain no state for a node."""
    copy_to: Path | None = None
    """A folder on another disk, in which to keep a running copy of the data directory."""
    cert: Path | None = None
    """With a certificate, the pages are served over HTTPS."""
    key: Path | None = None
    in_library: bool = False
    """Whether the game file is a library's, and so goes with the players' data."""
    behind_proxy: bool = False
    """Whether to believe the X-Forwarded headers of a proxy on this machine."""
