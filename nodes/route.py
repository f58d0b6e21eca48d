"""Who a node is, where its broker is, and what to tell the user when it cannot get there."""

import socket
import ssl
from dataclasses import dataclass, field, replace

from props.broker import BrokerAddress
from props.discovery import find_hub
from props.errors import PfahlerError
from props.protocol import Topics

LOGIN_REFUSALS = ("Not authorized", "Bad user name or password")


@dataclass(frozen=True)
class Route:
    node_id: str
    topics: Topics
    broker: BrokerAddress | None
    user: str | None = None
    password: str | None = field(default=None, repr=False)

    def find(self, patience_s: float) -> BrokerAddress:
        """Return the broker with this node's login. With no fixed address, ask for the hub by mDNS."""
        address = self.broker or find_hub(self.topics.prefix, patience_s)
        if address is None:
            raise PfahlerError(
                f'No hub answers by mDNS for the prefix "{self.topics.prefix}". Start the hub on this '
                'network, or put its address in the config: broker = "mqtt://HOST:1883".'
            )
        password = self.password or address.password
        user = self.user or address.user or (self.node_id if password else None)
        return replace(address, user=user, password=password)


def why_unreachable(address: BrokerAddress, error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {address} is not trusted ({error.verify_message}). "
                "Name its authority in `ca_file`, and check the host name and this machine's date."
            )
        case ssl.SSLError():
            return f"{address} does not speak TLS. Use mqtt://, or the broker's TLS port."
        case socket.gaierror() | ValueError():
            return f'The name "{address.host}" is not known. Check the Wi-Fi, or use the hub\'s IP address.'
        case ConnectionRefusedError():
            return f"No broker listens at {address}. Start the hub, or check `broker`."
    return f"{address} cannot be reached ({error}). Check the Wi-Fi, and that the hub is on this network."


def why_refused(address: BrokerAddress, reason: str) -> str:
    if reason not in LOGIN_REFUSALS:
        return f"{address} refused the connection: {reason}. See the broker's log."
    if address.password is None:
        return f"{address} needs a password. Use the config that `pfahler provision` wrote for this node."
    return (
        f'Wrong password: {address} refused the user "{address.user}". Either the password is wrong or '
        "the user is unknown there. Use the config that `pfahler provision` wrote from this hub's data."
    )
