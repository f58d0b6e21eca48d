"""`pfahler provision`: everything that each Pi needs."""

import os
import shlex
from pathlib import Path

import click

from hub.app.commands._options import data_option, game_argument, prefix_option
from hub.app.provision.site import Site, Wifi, is_loopback, read_authority
from hub.app.provision.writing import provision
from hub.cues.sound_files import unplayable
from hub.settings import BUNDLES, HTTP_PORT
from props.address import pages_url
from props.broker import PORTS, BrokerAddress
from props.errors import InvalidInputError, quoted
from props.gamefile import read_game
from props.protocol import Topics

PORT = click.IntRange(1024, 65535)


@click.command()
@game_argument
@data_option
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write the bundles.  [default: bundles, in the data directory]",
)
@click.option("--spare", multiple=True, metavar="ID", help="Also a node that the game does not list.")
@click.option("--renew", multiple=True, metavar="ID", help="A new password for a node that was lost.")
@click.option(
    "--wifi",
    metavar="NAME",
    help="The game's Wi-Fi network. Its password is asked for, or taken from PFAHLER_WIFI_PASSWORD.",
)
@click.option("--hub-address", metavar="HOST", help="The hub's fixed address. Without it, nodes use mDNS.")
@click.option(
    "--broker-port", type=PORT, default=PORTS["mqtt"], show_default=True, help="Of the hub's broker."
)
@click.option(
    "--broker", envvar="PFAHLER_BROKER", metavar="URL", help="An outside broker, with the hub's login."
)
@click.option(
    "--ca-file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The authority that signed the outside broker's certificate.",
)
@prefix_option
@click.option("--port", type=PORT, default=HTTP_PORT, show_default=True, help="Of a hub on a Pi's pages.")
@click.option("--url", metavar="URL", help="Where phones reach a hub on a Pi.")
@click.option("--home-assistant", is_flag=True, help="Have a hub on a Pi show its nodes in Home Assistant.")
def command(
    game: Path,
    data: Path,
    out: Path | None,
    spare: tuple[str, ...],
    renew: tuple[str, ...],
    wifi: str | None,
    hub_address: str | None,
    broker_port: int,
    broker: str | None,
    ca_file: Path | None,
    prefix: str,
    port: int,
    url: str | None,
    home_assistant: bool,
) -> None:
    """Write a folder with an installer for each Pi.

    There is one for each node of GAME, with its id and its own password, and one for a hub on a Pi.
    """
    source, out = read_game(game), out or data / BUNDLES
    site = Site(
        Topics(prefix),
        http_port=port,
        broker_port=broker_port,
        hub_address=hub_address,
        outside_broker=BrokerAddress.parse(broker) if broker else None,
        authority=read_authority(ca_file) if ca_file else None,
        wifi=None if wifi is None else Wifi(wifi, wifi_password(wifi)),
        url=pages_url(url) if url else None,
        home_assistant=home_assistant,
    )
    places = provision(source, game.parent, data, site, out, spare, renew)
    _say_what_is_next(game, data, out, list(places.values()), site)
    for fault in unplayable(source.game, game.parent):
        click.echo(f"Warning: {game}: {fault}", err=True)


def wifi_password(network: str) -> str:
    # Never a flag, which would stay in the shell's history.
    if password := os.environ.get("PFAHLER_WIFI_PASSWORD"):
        return password
    try:
        return str(click.prompt(f"Password of {quoted(network)}", hide_input=True, err=True))
    except click.Abort:
        raise InvalidInputError("--wifi needs a password. Type it, or set PFAHLER_WIFI_PASSWORD.") from None


def _say_what_is_next(game: Path, data: Path, out: Path, nodes: list[Path], site: Site) -> None:
    example = nodes[0] if nodes else out / "hub"
    click.echo(f"Wrote these bundles in {out}. They hold passwords, so keep them from the players.")
    click.echo("".join(f"  {place.name}\n" for place in (*nodes, out / "hub")))
    click.echo("Copy each to its Pi, which needs the internet this once, and install it:")
    click.echo(f"  scp -r {shlex.quote(str(example))} USER@PI.local:")
    click.echo(f"  ssh -t USER@PI.local 'sudo sh {example.name}/install.sh && sudo reboot'\n")

    hub = ["pfahler", "hub", str(game), "--data", str(data), "--host", "0.0.0.0"]
    if site.outside_broker:
        hub += ["--broker", str(site.outside_broker).replace("://", "://USER:PASSWORD@")]
    elif site.broker_port != PORTS["mqtt"]:
        hub += ["--broker-port", str(site.broker_port)]
    if site.authority:
        hub += ["--ca-file", str(out / "hub" / "ca.pem")]
    if site.topics != Topics():
        hub += ["--prefix", site.topics.prefix]
    click.echo(f"If this machine is to be the hub, it needs no bundle:\n  {shlex.join(hub)}")

    if site.outside_broker:
        click.echo(f"\n{site.outside_broker} must be given the nodes' logins: see {out / 'outside-broker'}.")
    if (broker := site.broker_for_nodes) and is_loopback(broker.host):
        click.echo(
            f"\nWarning: to a Pi, {broker.host} is the Pi itself. Give the broker's address on the network.",
            err=True,
        )
