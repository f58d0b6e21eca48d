"""Makes a Pico W or an ESP32 a node: its program, its Wi-Fi and its password, and then the wiring check."""

import hashlib
import socket
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from deploy.micro_image import board_files, micro_program
from hub.app.provision import images, usb
from hub.app.provision.devices import Devices
from hub.app.provision.hardware import Hardware
from hub.app.provision.site import Site
from hub.app.provision.updates import update_key
from hub.storage.secret_store import SecretStore
from props.errors import InvalidInputError, quoted

NAMES = {"pico-w": "Pico W", "esp32": "ESP32"}


@dataclass(frozen=True)
class Order:
    """Which node to make, and how. With no `port`, it is the only board that is plugged in."""

    node: str
    site: Site
    hardware: Hardware
    port: str | None = None
    image: Path | None = None
    check: bool = True


def set_up_board(
    order: Order,
    secret_store: SecretStore,
    devices: Devices,
    say: Callable[[str], None],
    ask: Callable[[str], bool],
) -> int:
    """Write the node onto the board, and return how many wiring faults it has. Raises PfahlerError."""
    network = network_settings(order.site)
    if order.hardware.keyboard != "none" or not order.hardware.readers:
        raise InvalidInputError("A keyboard-style reader needs a Pi or the laptop. A board takes an RC522.")
    if order.image:
        port = images.install(order.image, order.port, devices, say)
    else:
        port = order.port or images.only_port(devices)
    with usb.connected(port) as board:
        kind, program = board.kind(), micro_program()
        say(f"Writing {order.node} onto the {NAMES[kind]} at {port}.")
        settings = {
            "id": order.node,
            "user": order.node,
            "password": secret_store.secret("nodes", order.node),
            "update_key": update_key(secret_store, order.node),
            "board": kind,
            "hardware": asdict(order.hardware),
            **network,
        }
        # A board that becomes another node must not send the old one's taps under its new name.
        is_another = board.node_id() not in (None, order.node)
        board.remove("main.py", "programs", "error.txt", *(["outbox"] if is_another else []))
        for path, content in board_files(settings, program).items():
            board.write(path, content, hashlib.sha256(content).hexdigest())
        say(f"It has the version {program.version}, the Wi-Fi and its password.")
        faults = board.check(f"programs/{program.version}", say, ask) if order.check else 0
        board.restart()
    say(f"{faults} to mend. Then set it up again, to check." if faults else f"{order.node} is ready.")
    return faults


def network_settings(site: Site) -> dict[str, Any]:
    """Return a board's settings for this site. Raises InvalidInputError for one that a board cannot use."""
    if site.wifi is None:
        raise InvalidInputError("A board needs the game's Wi-Fi. Give its name and its password.")
    broker, address = site.broker_for_nodes, None
    if broker and broker.tls:
        raise InvalidInputError("A board has no TLS. Use the hub's own broker, or a Pi for this node.")
    if broker:
        try:
            # Looked up now: a board's loop would stand still while it waited for a name.
            address = [socket.gethostbyname(broker.host), broker.port]
        except (OSError, ValueError):
            raise InvalidInputError(
                f"{quoted(broker.host)} has no IPv4 address. Give that address."
            ) from None
    if not site.wifi.ssid.isprintable():
        raise InvalidInputError("A board needs a network whose name is plain text. Rename the network.")
    return {
        "prefix": site.topics.prefix,
        "broker": address,
        "wifi": {"name": site.wifi.ssid, "password": site.wifi.password, "country": site.wifi.country},
    }
