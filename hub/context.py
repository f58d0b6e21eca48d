"""The parts of one hub, as its pages and its chores reach them."""

from dataclasses import dataclass, field
from typing import Any

from hub.addresses import Addresses
from hub.mqtt.broker import OwnBroker
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.live import Referee
from hub.rules.viewer import Viewer
from hub.settings import Settings
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore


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

    addresses: Addresses = field(init=False)

    def __post_init__(self) -> None:
        self.addresses = Addresses(self.settings, self.secret_store)

    @property
    def url(self) -> str:
        return self.addresses.url

    def token(self, viewer: Viewer) -> str:
        return self.addresses.token(viewer)

    def link(self, viewer: Viewer) -> str:
        return self.addresses.link(viewer)
