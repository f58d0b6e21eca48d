"""One whole hub, as the command that started it holds it. No part of the hub is given this."""

from dataclasses import dataclass, field

from hub.addresses import Addresses
from hub.mqtt.broker import OwnBroker
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.parts import Parts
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
    addresses: Addresses = field(init=False)
    parts: Parts = field(init=False)
    """All of the above, and those that not every hub has, such as the demo's `Director`."""

    def __post_init__(self) -> None:
        self.addresses = Addresses(self.settings, self.secret_store)
        self.parts = Parts(*vars(self).values())

    @property
    def url(self) -> str:
        return self.addresses.url

    def token(self, viewer: Viewer) -> str:
        return self.addresses.token(viewer)

    def link(self, viewer: Viewer) -> str:
        return self.addresses.link(viewer)
