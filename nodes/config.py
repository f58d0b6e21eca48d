"""A node's config file. It is checked by hand, as pydantic would double the node's memory."""

import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from firmware.chip import GAINS_DB
from firmware.wiring import BUZZERS, DEFAULT_PINS, LEDS, RELAYS, Wiring
from nodes.route import Route
from props.broker import BrokerAddress
from props.errors import InvalidInputError, quoted, suggestion
from props.protocol import DEFAULT_PREFIX, NODE_ID, Topics
from props.text import read_text
from props.uid import KEYBOARD_FORMATS

DEFAULT_PATH = Path("/etc/pfahler/node.toml")
LARGEST_FILE = 100_000

# A key takes any value of a type, or one of a few values.
Shape = Mapping[str, type | Collection[object]]
TOP: Shape = {
    **dict.fromkeys(("id", "broker", "user", "password", "prefix", "ca_file", "data", "update_key"), str),
    "node_format": (1,),
    "hardware": dict,
    "pins": dict,
}
HARDWARE: Shape = {
    "readers": (0, 1, 2),
    "gain_db": tuple(GAINS_DB),
    "led": LEDS,
    "buzzer": BUZZERS,
    "button": bool,
    "door_switch": bool,
    "relay": RELAYS,
    "keyboard": ("none", *KEYBOARD_FORMATS),
}
PINS: Shape = dict.fromkeys(DEFAULT_PINS, int)
KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a [section]"}


@dataclass(frozen=True)
class NodeConfig:
    id: str
    broker: BrokerAddress | None
    topics: Topics
    user: str | None
    password: str | None
    ca_file: Path | None
    data: Path
    wiring: Wiring
    update_key: str | None = None

    @property
    def route(self) -> Route:
        broker = self.broker and replace(self.broker, ca_file=self.ca_file)
        return Route(self.id, self.topics, broker, self.user, self.password)


def load(path: Path | None, flags: Mapping[str, str | None] | None = None) -> NodeConfig:
    """Return the settings in a file, if there is one. Those in `flags` win, and all faults come at once."""
    given = {key: value for key, value in (flags or {}).items() if value is not None}
    faults: list[str] = []
    top = _checked(_read(path) if path else {}, TOP, "", faults)
    wiring = Wiring(
        **_checked(top.get("hardware", {}), HARDWARE, "hardware.", faults),
        pins=DEFAULT_PINS | _checked(top.get("pins", {}), PINS, "pins.", faults),
    )
    faults += wiring.faults()
    faults = [f"{path}: {fault}" for fault in faults]
    for key in ("ca_file", "data"):
        if path and key in top:
            top[key] = path.parent / os.path.expanduser(top[key])  # noqa: PTH111
    top = {"id": "", "prefix": DEFAULT_PREFIX} | top | given

    parsed: dict[str, Any] = {"broker": None}
    for key, parse in (("id", _node_id), ("broker", BrokerAddress.parse), ("prefix", Topics)):
        try:
            if key in top:
                parsed[key] = parse(top[key])
        except InvalidInputError as fault:
            faults.append(f"{path}: {key}: {fault}" if path and key not in given else f"--{key}: {fault}")
    if faults:
        raise InvalidInputError(*faults)
    broker = parsed["broker"]
    # A login in the --broker flag is meant for that broker.
    login = {} if "broker" in given and broker.user else top
    data = Path(top.get("data") or _default_data(parsed["id"]))
    user, password = login.get("user"), login.get("password")
    return NodeConfig(
        parsed["id"],
        broker,
        parsed["prefix"],
        user,
        password,
        top.get("ca_file"),
        data,
        wiring,
        top.get("update_key"),
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, LARGEST_FILE))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(
            f'{path}: this is not TOML: {error}. Write each line as key = "text", with straight quotes.'
        ) from None


def _checked(table: dict[str, Any], shape: Shape, section: str, faults: list[str]) -> dict[str, Any]:
    good = {}
    for spelled, value in table.items():
        key = spelled.lower().replace("-", "_")
        wanted = shape.get(key)
        if wanted is None:
            faults.append(
                f"{section}{quoted(spelled)[1:-1]}: there is no such key here. {_where(key, shape)}"
            )
        elif key in good:
            faults.append(f"{section}{key}: this is given twice. Remove one.")
        elif isinstance(wanted, type):
            if type(value) is wanted and not (isinstance(value, str) and "\0" in value):
                good[key] = value
            else:
                faults.append(f"{section}{key}: this must be {KINDS[wanted]}.")
        elif type(value) in (int, str) and (choice := _plain(value)) in wanted:
            good[key] = choice
        else:
            choices = ", ".join(quoted(each) if isinstance(each, str) else str(each) for each in wanted)
            faults.append(f"{section}{key}: {quoted(value)} is not possible. Use one of: {choices}.")
    return good


def _plain(value: int | str) -> int | str:
    return "-".join(value.lower().replace("_", " ").split()) if isinstance(value, str) else value


def _where(key: str, shape: Shape) -> str:
    homes = (("above the first [section]", TOP), ("under [hardware]", HARDWARE), ("under [pins]", PINS))
    return next((f"Move it {home}." for home, keys in homes if key in keys), suggestion(key, shape))


def _node_id(text: str) -> str:
    if not text:
        raise InvalidInputError('The node has no id. Give the one from the game file, such as "door-101".')
    if not NODE_ID.fullmatch(node_id := text.strip().lower()):
        raise InvalidInputError(f"{quoted(text)} is no node id. Use up to 64 letters, digits and hyphens.")
    return node_id


def _default_data(node_id: str) -> Path:
    # systemd names the folder that it made for the service.
    return Path(os.environ.get("STATE_DIRECTORY") or Path.home() / ".local/state/pfahler-node" / node_id)
