"""The parts of one hub, as its pages and its chores reach them."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from hub.mqtt.broker import OwnBroker
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.live import Referee
from hub.rules.viewer import Viewer
from hub.settings import LOOPBACK, Settings
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore
from props.discovery import lan_address

EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass
class Hub:
    settings: Settings
    rounds: Rounds
    secret_store: SecretStore
    referee: Referee
    notices: Notices
    gateway: Gateway
    broker: OwnBroker | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    """Parts that not every hub has, such as the demo's simulated nodes."""

    @property
    def url(self) -> str:
        """Where a phone finds the pages. Asked anew each time, since the network may come up late."""
        if self.settings.url:
            return self.settings.url
        host = (lan_address() or LOOPBACK) if self.settings.host in EVERY_ADDRESS else self.settings.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.settings.port}"

    def token(self, viewer: Viewer) -> str:
        if viewer.player:
            return self.secret_store.secret("players", viewer.player)
        if viewer.role == "gm" and self.settings.token:
            return self.settings.token
        return self.secret_store.secret("staff", viewer.role)

    def link(self, viewer: Viewer) -> str:
        return f"{self.url}/in/{quote(self.token(viewer), safe='')}"
