"""The two broker programs: how each is set up and started."""

import sys
from collections.abc import Mapping
from importlib.resources import files
from importlib.util import find_spec
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path
from string import Template
from typing import Protocol

from hub.mqtt.broker import rights
from hub.mqtt.broker.child import Child
from hub.mqtt.broker.installation import find_mosquitto, how_to_install, login_settings
from hub.storage.atomic_files import write_whole
from props.errors import PfahlerError
from props.protocol import Topics

RELOAD_PATIENCE_S = 5.0


class NoMosquittoError(PfahlerError):
    """The broker is to serve a network, which only Mosquitto may do, and that is not installed."""


class Program(Protocol):
    name: str

    def command(self, port: int, logins: Mapping[str, str]) -> list[str]:
        """Write what it reads as it starts. It prints a line that ends in "running" once it listens."""

    def admit(self, child: Child, logins: Mapping[str, str]) -> None:
        """Have a running one accept just these logins."""


class Mosquitto:
    """It runs in `folder` and names its files from there, so no user's path stands in its settings."""

    name = "Mosquitto"

    def __init__(self, program: str, ip: IPv4Address | IPv6Address, folder: Path, topics: Topics) -> None:
        self._program = program
        self._ip = ip
        self._folder = folder
        self._topics = topics

    def command(self, port: int, logins: Mapping[str, str]) -> list[str]:
        every_family = self._ip.is_unspecified and self._ip.version == 6
        settings = Template(files("deploy").joinpath("mosquitto.conf").read_text("utf-8")).substitute(
            logins=login_settings(self._program),
            listener=port if every_family else f"{port} {self._ip}",
            anonymous="true" if self._ip.is_loopback else "false",
        )
        self._write("mosquitto.conf", settings)
        self._write_logins(logins)
        return [self._program, "-c", "mosquitto.conf"]

    def admit(self, child: Child, logins: Mapping[str, str]) -> None:
        self._write_logins(logins)
        child.reload()
        # It has one thread, so whoever connects after this line meets the new passwords.
        child.says("Reloading config.", RELOAD_PATIENCE_S)

    def _write_logins(self, logins: Mapping[str, str]) -> None:
        self._write("passwords", rights.password_file(logins))
        self._write("rights", rights.acl_file(self._topics, logins, anonymous=self._ip.is_loopback))

    def _write(self, name: str, text: str) -> None:
        path, content = self._folder / name, text.encode()
        # A broker that died must come back even when the disk is full.
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)


class Amqtt:
    name = "amqtt"

    def __init__(self, ip: IPv4Address | IPv6Address) -> None:
        self._ip = ip

    def command(self, port: int, logins: Mapping[str, str]) -> list[str]:
        script = Path(__file__).with_name("stand_in.py")
        return [sys.executable, "-P", str(script), str(self._ip), str(port)]

    def admit(self, child: Child, logins: Mapping[str, str]) -> None:
        """Do nothing, since this broker asks for no passwords."""


def choose_programs(ip: IPv4Address | IPv6Address, folder: Path, topics: Topics) -> list[Program]:
    """Return the broker programs that can serve this address, the best first."""
    programs: list[Program] = []
    if path := find_mosquitto():
        programs.append(Mosquitto(path, ip, folder, topics))
    # amqtt cannot keep strangers out.
    if ip.is_loopback and find_spec("amqtt"):
        programs.append(Amqtt(ip))
    if not programs and ip.is_loopback:
        raise PfahlerError(
            f"The hub has no broker on this machine. {how_to_install()} Or name one with --broker."
        )
    if not programs:
        raise NoMosquittoError(
            "Phones can play, but no node can connect: for those the hub needs Mosquitto. "
            f"{how_to_install()} Then start Pfahler again. Or name another broker with --broker."
        )
    return programs
