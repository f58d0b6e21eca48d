"""`pfahler flash`: makes a board or a card a node."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hub.app.commands._options import data_option, game_argument, prefix_option
from hub.app.commands.provision import PORT, wifi_password
from hub.app.provision.boards import Order, set_up_board
from hub.app.provision.cards import set_up_card
from hub.app.provision.devices import Devices
from hub.app.provision.hardware import CHOICES, needed_by
from hub.app.provision.site import Site, Wifi, read_authority
from hub.storage.secret_store import SecretStore
from props.broker import PORTS, BrokerAddress
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import read_game
from props.protocol import Topics

FAULTS_FOUND = 1
FILE = click.Path(dir_okay=False, path_type=Path)


def _choice(name: str) -> click.Choice[str]:
    return click.Choice([str(each) for each in CHOICES[name]], case_sensitive=False)


@click.command()
@game_argument
@click.argument("node", required=False)
@data_option
@click.option(
    "--wifi",
    metavar="NAME",
    help="The game's Wi-Fi. Its password is asked for, or PFAHLER_WIFI_PASSWORD.  [default: the game file's]",
)
@click.option("--country", metavar="XX", help="Where the Wi-Fi is, such as US. A Pi must know it.")
@click.option("--port", metavar="PORT", help="The board's serial port.  [default: the only one]")
@click.option("--image", type=FILE, metavar="FILE", help="Install MicroPython first, from its .uf2 or .bin.")
@click.option(
    "--card", type=click.Path(path_type=Path), metavar="DIR", help="No board: a Pi's boot partition."
)
@click.option("--check/--no-check", default=True, help="Run the wiring check on a board.  [default: check]")
@click.option("--readers", type=click.IntRange(0, 2), help="How many RC522 readers it has.  [default: 1]")
@click.option("--gain-db", type=_choice("gain_db"), help="The readers' gain.  [default: 33]")
@click.option("--led", type=_choice("led"), help="[default: common-cathode]")
@click.option("--buzzer", type=_choice("buzzer"), help="[default: passive]")
@click.option("--button/--no-button", default=None, help="[default: button]")
@click.option("--door-switch/--no-door-switch", default=None, help="[default: if a puzzle needs one]")
@click.option("--relay", type=_choice("relay"), help="[default: active-high, if a puzzle needs one]")
@click.option(
    "--battery", is_flag=True, default=None, help="A board has the two resistors that gauge its battery."
)
@click.option("--keyboard", type=_choice("keyboard"), help="What a Pi's keyboard-style reader types.")
@click.option(
    "--hub-address", metavar="HOST", help="The hub's fixed address. Without it, the node uses mDNS."
)
@click.option(
    "--broker-port", type=PORT, default=PORTS["mqtt"], show_default=True, help="Of the hub's broker."
)
@click.option("--broker", envvar="PFAHLER_BROKER", metavar="URL", help="An outside broker.")
@click.option("--ca-file", type=FILE, metavar="FILE", help="For a Pi: who signed that broker's certificate.")
@prefix_option
def command(
    game: Path,
    node: str | None,
    data: Path,
    wifi: str | None,
    country: str | None,
    port: str | None,
    image: Path | None,
    card: Path | None,
    check: bool,
    hub_address: str | None,
    broker_port: int,
    broker: str | None,
    ca_file: Path | None,
    prefix: str,
    **fitted: Any,
) -> None:
    """Make a Pico W, an ESP32 or a Pi's card the NODE of GAME.

    A board that is plugged in by USB gets its program, the Wi-Fi and its password, and then has its wiring
    checked. With --card, a Pi installs all of that at its first boot, with no internet and no ssh.
    """
    if card and (port or image):
        raise InvalidInputError("--card is for a Pi, and --port and --image are for a board. Give one kind.")
    file, secret_store = read_game(game).game, SecretStore(data)
    known = list(dict.fromkeys([*file.nodes, *secret_store.known("nodes")]))
    if not known:
        raise InvalidInputError(f"{game} has no nodes. Add one to the game file first.")
    node = (node or _asked("NODE", f"Which node is it to be ({', '.join(known)})")).strip().lower()
    if node not in known:
        raise InvalidInputError(f"{game} has no node {quoted(node)}. {suggestion(node, known)}")
    fitted["gain_db"] = fitted["gain_db"] and int(fitted["gain_db"])
    hardware = replace(needed_by(file, node), **{key: it for key, it in fitted.items() if it is not None})
    password = None if wifi else file.wifi.password
    wifi = wifi or file.wifi.name or _asked("--wifi", "The name of the game's Wi-Fi")
    site = Site(
        Topics(prefix),
        broker_port=broker_port,
        hub_address=hub_address,
        outside_broker=BrokerAddress.parse(broker) if broker else None,
        authority=read_authority(ca_file) if ca_file else None,
        wifi=Wifi(wifi, password or wifi_password(wifi), country or ""),
    )
    if card:
        set_up_card(card, node, site, hardware, secret_store)
        click.echo(f"The card is ready. Eject it, and start the Pi: it restarts once, and is then {node}.")
        return
    order = Order(node, site, hardware, port, image, check)
    if set_up_board(order, secret_store, Devices(), click.echo, click.confirm):
        sys.exit(FAULTS_FOUND)


def _asked(name: str, question: str) -> str:
    try:
        return str(click.prompt(question, err=True))
    except click.Abort:
        raise InvalidInputError(f"{name} is needed. Type it, or give it in the command.") from None
