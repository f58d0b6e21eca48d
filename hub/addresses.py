"""Where phones find the hub, and each viewer's sign-in link."""

from dataclasses import dataclass
from urllib.parse import quote

from hub.rules.viewer import Viewer
from hub.settings import LOOPBACK, Settings
from hub.storage.secret_store import SecretStore
from props.discovery import lan_address

EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Addresses:
    settings: Settings
    secret_store: SecretStore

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
