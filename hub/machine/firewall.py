"""Whether the machine's firewall is on, and how to let phones and nodes through it."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

PATIENCE_S = 10
UFW_SETTINGS = Path("/etc/ufw/ufw.conf")
MAC_FIREWALL = "/usr/libexec/ApplicationFirewall/socketfilterfw"
# Enum names are the same in every language, unlike what netsh prints.
WINDOWS_QUESTION = (
    "Get-NetConnectionProfile | ForEach-Object { $kind = [string]$_.NetworkCategory; "
    "if ((Get-NetFirewallProfile -Name ($kind -replace 'Authenticated')).Enabled -eq 'True') { $kind } }"
)


class Firewall(NamedTuple):
    about: str
    fix: str


def active_firewall(ports: Sequence[int]) -> Firewall | None:
    """Return the firewall that is on, if one is found. Reading its rules would need an administrator."""
    if sys.platform == "win32":
        return _windows()
    if sys.platform == "darwin":
        return _mac()
    return _linux(ports)


def _windows() -> Firewall | None:
    guarded = _ask("powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_QUESTION).split()
    allow = 'In Windows Security, open "Allow an app through firewall", and tick Python and Mosquitto.'
    if "Public" in guarded:
        return Firewall(
            "Windows takes this network for a public one, and its firewall then keeps phones out.",
            f'In the network\'s properties, choose "Private network". {allow}',
        )
    return Firewall("Windows Defender Firewall is on.", allow) if guarded else None


def _mac() -> Firewall | None:
    if "enabled" not in (state := _ask(MAC_FIREWALL, "--getglobalstate")) and "State = 2" not in state:
        return None
    return Firewall(
        "The Mac's firewall is on.",
        'In System Settings, Network, Firewall, Options, turn "Block all incoming connections" off, and '
        "allow Python and Mosquitto.",
    )


def _linux(ports: Sequence[int]) -> Firewall | None:
    openings = [*(f"{port}/tcp" for port in ports), "5353/udp"]
    if UFW_SETTINGS.is_file() and "ENABLED=yes" in UFW_SETTINGS.read_text(encoding="utf-8").split():
        return Firewall("ufw is on.", "Run: " + "; ".join(f"sudo ufw allow {it}" for it in openings))
    if _ask("systemctl", "is-active", "firewalld").strip() == "active":
        return Firewall(
            "firewalld is on.", "Run: sudo firewall-cmd " + " ".join(f"--add-port={it}" for it in openings)
        )
    return None


def _ask(*command: str) -> str:
    """Return what a program prints, or nothing if it is missing or hangs."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PATIENCE_S,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
