"""What goes into the bundle of a node, of the hub, and for an outside broker."""

import json
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import tomlkit

from hub.app.provision import wheel
from hub.app.provision.carry import CARRIED, GAME_FILE, SECRETS_FILE
from hub.app.provision.hardware import Hardware
from hub.app.provision.site import Site, Wifi
from hub.app.provision.updates import update_key
from hub.cues.sound_files import LIMITS_MB, sound_files
from hub.mqtt.broker import rights
from hub.printing import coded_things
from hub.storage.secret_store import SecretStore
from hub.web.editor.files import named_files
from props.errors import InvalidInputError
from props.gamefile import Source
from props.text import read_bytes

Files = dict[str, bytes]

IN_EVERY_BUNDLE = (
    "steps.sh",
    "keep-wifi.sh",
    "pfahler-wifi.conf",
    "pfahler-wifi.service",
    "pfahler-journal.conf",
)
NODE_NEEDS = ("click", "gpiozero", "ifaddr", "paho-mqtt", "zeroconf")
READER_NEEDS = ("mfrc522",)
# A hub on a Pi has Mosquitto, and no reader.
HUB_DOES_WITHOUT = ("amqtt", "mfrc522")
STAFF = ("gm", "host", "screen")
PRINTED_WITH_A_CODE = ("props", "doors", "players", "places", "items")
WIFI_PROFILE_ID = uuid.uuid5(uuid.NAMESPACE_DNS, "wifi.pfahler.local")


def node_bundle(node_id: str, secret_store: SecretStore, site: Site, wiring: str) -> Files:
    needs = wheel.requirements().items()
    return {
        **_installer("node", site),
        "requirements.txt": _lines(*(line for name, line in needs if name in NODE_NEEDS)),
        "reader.txt": _lines(*(line for name, line in needs if name in READER_NEEDS)),
        "node.toml": _node_settings(node_id, secret_store, site, wiring).encode(),
    }


def hub_bundle(source: Source, beside: Path, secret_store: SecretStore, site: Site) -> Files:
    needs = [line for name, line in wheel.requirements().items() if name not in HUB_DOES_WITHOUT]
    return {
        **_installer("hub", site),
        "requirements.txt": _lines(*needs),
        GAME_FILE: source.text.encode(),
        **_media(source, beside),
        "hub.env": _hub_settings(site),
        SECRETS_FILE: _every_secret(source, secret_store),
    }


def outside_broker_files(secret_store: SecretStore, site: Site) -> Files:
    """The logins that someone else's broker has to be given, also as Mosquitto and RabbitMQ read them."""
    logins = rights.logins(secret_store)
    # The hub logs in as its --broker says, with a login that is the broker's owner's to make.
    del logins[rights.HUB_USER]
    hub = site.outside_broker.user if site.outside_broker else None
    # RabbitMQ refuses rights for a user that it lacks, so there the hub's login goes with them.
    password = site.outside_broker.password if site.outside_broker else None
    with_the_hub = logins | ({hub: password} if hub and password else {})
    return {
        "logins.csv": _lines("user,password", *(f"{user},{secret}" for user, secret in logins.items())),
        "passwords": rights.password_file(logins).encode(),
        "rights": rights.acl_file(site.topics, logins, hub=hub).encode(),
        "rabbitmq.json": rights.rabbitmq_definitions(site.topics, with_the_hub, hub).encode(),
    }


def wiring_for(hardware: Hardware) -> str:
    """Return the `[hardware]` of a Pi's settings, with a comment on each choice."""
    document = tomlkit.parse(shipped("wiring.toml"))
    table: Any = document["hardware"]
    for key in list(table):
        if table[key] != (value := getattr(hardware, key)):
            table[key] = value
    return document.as_string()


def wiring_in(settings: str) -> str | None:
    """Return the tables of a node's settings, which are its owner's to edit, with the comment above them."""
    found = re.search(r"^(#.*\n)*[ \t]*\[", settings, re.MULTILINE)
    return settings[found.start() :] if found else None


def _installer(part: str, site: Site) -> Files:
    same_name = (f"pfahler-{part}.service", f"pfahler-{part}.sysusers", *IN_EVERY_BUNDLE)
    name, content = wheel.build_wheel()
    bundle = {
        "install.sh": shipped(f"install-{part}.sh").encode(),
        **{each: shipped(each).encode() for each in same_name},
        name: content,
    }
    if site.authority:
        bundle["ca.pem"] = site.authority
    if site.wifi:
        bundle["pfahler.nmconnection"] = _wifi_profile(site.wifi)
    return bundle


def _node_settings(node_id: str, secret_store: SecretStore, site: Site, wiring: str) -> str:
    broker = site.broker_for_nodes
    login = {
        "id": node_id,
        "password": secret_store.secret("nodes", node_id),
        "update_key": update_key(secret_store, node_id),
        "broker": str(broker) if broker else None,
        "ca_file": "/etc/pfahler/ca.pem" if site.authority else None,
        "prefix": site.topics.prefix,
        # A card that is given another id must not send the old one's taps under it.
        "data": f"/var/lib/pfahler-node/{node_id}",
    }
    heading = "# Written by pfahler provision. With no broker named, the node finds the hub by mDNS.\n"
    written = tomlkit.dumps({key: value for key, value in login.items() if value is not None})
    return f"{heading}{written}\n{wiring}"


def _hub_settings(site: Site) -> bytes:
    options: Mapping[str, object] = {
        "--host": "0.0.0.0",
        "--port": site.http_port,
        "--broker-port": None if site.outside_broker else site.broker_port,
        "--prefix": site.topics.prefix,
        "--ca-file": "/etc/pfahler/ca.pem" if site.authority else None,
        "--url": site.url,
    }
    words = [f"{flag} {value}" for flag, value in options.items() if value is not None]
    if site.home_assistant:
        words.append("--home-assistant")
    lines = ["# Written by pfahler provision.", f'PFAHLER_OPTIONS="{" ".join(words)}"']
    if site.outside_url:
        # Not among the options, which anyone on the Pi can read in the list of processes.
        lines.append(f"PFAHLER_BROKER={site.outside_url}")
    return _lines(*lines)


def _media(source: Source, beside: Path) -> Files:
    """Return the sounds, pictures and videos.

    One that cannot be read is left out, and the command says so.
    """
    found = {}
    for name in {*sound_files(source.game), *named_files(source.game.document(), beside)}:
        with suppress(InvalidInputError):
            found[f"game/{name}"] = read_bytes(beside / name, max(LIMITS_MB.values()) * 1_000_000)
    return dict(sorted(found.items()))


def _every_secret(source: Source, secret_store: SecretStore) -> bytes:
    """Make every secret now and return them, so that cards printed later fit the hub on the Pi."""
    document = source.game.document()
    secret_store.secrets("staff", STAFF)
    rights.guest_password(secret_store)
    # The nodes' keys for updates come from it.
    rights.hub_password(secret_store)
    secret_store.secrets("players", source.game.players)
    codes = [f"{section}/{thing}" for section in PRINTED_WITH_A_CODE for thing in document.get(section, ())]
    secret_store.secrets("codes", [*codes, *coded_things(source.game)])
    return json.dumps(
        {"format": 1, **{kind: secret_store.known(kind) for kind in CARRIED}}, indent=1
    ).encode()


def _wifi_profile(wifi: Wifi) -> bytes:
    ssid = "".join(f"{byte};" for byte in wifi.ssid_bytes)
    profile = Template(shipped("pfahler.nmconnection"))
    return profile.substitute(uuid=WIFI_PROFILE_ID, ssid=ssid, psk=_in_key_file(wifi.password)).encode()


def _in_key_file(text: str) -> str:
    """Escape a value for NetworkManager. It gets the password itself, since WPA3 cannot use a hex key."""
    return text.replace("\\", "\\\\").replace(" ", "\\s")


def shipped(name: str) -> str:
    # As text, so that a checkout with CRLF line ends still gives scripts that a Pi can run.
    return files("deploy").joinpath(name).read_text(encoding="utf-8")


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
