"""The doctor's checks. Each returns a finding, with its fix if all is not well."""

import shutil
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from hub.last_print import LastPrint
from hub.machine import power
from hub.machine.firewall import active_firewall
from hub.mqtt.broker.installation import find_mosquitto, how_to_install
from hub.mqtt.broker.listener import Listener
from hub.storage.atomic_files import sync
from props.discovery import lan_address
from props.errors import PfahlerError

SYNCS = 9
SLOW_SYNC_MS = 50
LEAST_FREE_MB = 200
CLOUD_FOLDERS = ("onedrive", "dropbox", "google drive", "mobile documents", "cloudstorage", "nextcloud")
KEPT_APART = (
    "Check that the phone is on the same Wi-Fi, with mobile data off. Campus, hotel and guest networks keep "
    'their devices apart: bring your own router, with "client isolation" or "AP isolation" off.'
)


class Finding(NamedTuple):
    code: str
    level: Literal["ok", "warning", "problem"]
    message: str
    fix: str = ""


def network() -> Finding:
    if address := lan_address():
        return Finding("network", "ok", f"This computer is at {address} on its network.")
    return Finding(
        "network",
        "problem",
        "This computer is on no network.",
        "Join the game's Wi-Fi, or plug in its cable.",
    )


def firewall(ports: Sequence[int], is_reached: bool = False) -> Finding:
    """Check for a firewall. `is_reached` is whether another device has got through to the pages."""
    found = active_firewall(ports)
    if found is None:
        return Finding("firewall", "ok", "No firewall was found to be on.")
    if is_reached:
        return Finding(
            "firewall", "ok", f"{found.about} Phones get through it.", f"If nodes do not: {found.fix}"
        )
    return Finding("firewall", "warning", f"{found.about} It may keep phones and nodes out.", found.fix)


def printed_address(printed: LastPrint | None, now: str) -> Finding:
    if printed is None:
        return Finding("address", "ok", "No cards have been printed yet.")
    if printed.url == now:
        return Finding("address", "ok", f"The printed codes lead here, to {now}.")
    return Finding(
        "address",
        "problem",
        f"The printed codes lead to {printed.url}, but the hub is now at {now}.",
        "Give this computer its old address in the router, as a DHCP reservation, or print the cards again. "
        "Typed codes work at any address.",
    )


def phones(visitor: str | None, has_waited: bool = False) -> Finding:
    """Check that phones get through. `visitor` is the address of a device that has."""
    if visitor:
        return Finding("phones", "ok", f"A device at {visitor} has got through.")
    return Finding(
        "phones", "problem" if has_waited else "warning", "No phone has got through yet.", KEPT_APART
    )


def pages_port(port: int) -> Finding:
    try:
        socket.create_server(("0.0.0.0", port)).close()
    except OSError as error:
        return Finding(
            "port",
            "problem",
            f"Port {port}, for the pages, cannot be used: {error.strerror}.",
            "Stop the program that has it, which may be another Pfahler, or choose another with --port.",
        )
    return Finding("port", "ok", f"Port {port} is free for the pages.")


def broker_port(port: int) -> Finding:
    try:
        Listener.at("0.0.0.0", port).with_free_port()
    except PfahlerError as error:
        message, _, fix = str(error).partition(". ")
        return Finding("broker_port", "problem", f"{message}.", fix)
    return Finding("broker_port", "ok", f"Port {port} is free for nodes.")


def mosquitto() -> Finding:
    if path := find_mosquitto():
        return Finding("mosquitto", "ok", f"Mosquitto, which nodes need, is at {path}.")
    return Finding("mosquitto", "warning", "Mosquitto is missing, so only phones can play.", how_to_install())


def disk(data: Path) -> Finding:
    """Check the data directory, or the folder in which it would be made."""
    folder = next(it for it in (data.resolve(), *data.resolve().parents) if it.is_dir())
    elsewhere = "Keep the data on this computer's own disk, with --data."
    try:
        free_mb, sync_ms = shutil.disk_usage(folder).free // 10**6, _sync_ms(folder)
    except OSError as error:
        return Finding("disk", "problem", f"{folder} cannot be written: {error.strerror}.", elsewhere)
    if free_mb < LEAST_FREE_MB:
        return Finding(
            "disk", "problem", f"The disk has only {free_mb} MB free.", f"Free {LEAST_FREE_MB} MB or more."
        )
    if sync_ms > SLOW_SYNC_MS:
        return Finding(
            "disk", "warning", f"The disk is slow: each light waits {sync_ms:.0f} ms for it.", elsewhere
        )
    if any(part.lower().startswith(CLOUD_FOLDERS) for part in folder.parts):
        message = f"{folder} is copied to a cloud, which can lock or swap the journal in mid-game."
        return Finding(
            "disk", "warning", message, "Keep the data in a folder that is not synced, with --data."
        )
    return Finding("disk", "ok", f"The disk stores a tap in {sync_ms:.1f} ms, and has {free_mb:,} MB free.")


def _sync_ms(folder: Path) -> float:
    times = []
    with TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(SYNCS):
            began = time.perf_counter()
            file.write(bytes(4096))
            sync(file.fileno())
            times.append(time.perf_counter() - began)
    return 1000 * median(times)


def battery(is_kept_awake: bool | None = None) -> Finding:
    """Check the power. `is_kept_awake` is None when no hub is asking to stay awake."""
    found = power.battery()
    if found and not found.is_plugged_in:
        message = f"This computer runs on its battery, which is at {found.percent} %."
        return Finding(
            "power", "problem" if found.is_low else "warning", message, "Plug it in, and leave its lid open."
        )
    if found and is_kept_awake is False:
        message = "This computer did not agree to stay awake."
        return Finding("power", "warning", message, "Set it never to sleep, in its power settings.")
    return Finding("power", "ok", "This computer is plugged in." + " Leave its lid open." * bool(found))
