"""`pfahler provision`: everything that each Pi needs."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path

import click

from hub.app.commands._options import data_option, game_argument, prefix_option
from hub.app.provision import bundles, folder
from hub.app.provision.site import Site, Wifi, is_loopback, read_authority
from hub.cues.sound_files import unplayable
from hub.settings import BUNDLES, HTTP_PORT
from hub.storage.secret_store import SecretStore
from props.address import pages_url
from props.broker import PORTS, BrokerAddress
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import Source, read_game
from props.protocol import NODE_ID, Topics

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
    source, secret_store, out = read_game(game), SecretStore(data), out or data / BUNDLES
    nodes = _nodes(source, secret_store, spare, renew)
    site = Site(
        Topics(prefix),
        http_port=port,
        broker_port=broker_port,
        hub_address=hub_address,
        outside_broker=BrokerAddress.parse(broker) if broker else None,
        authority=read_authority(ca_file) if ca_file else None,
        wifi=None if wifi is None else Wifi(wifi, _wifi_password(wifi)),
        url=pages_url(url) if url else None,
        home_assistant=home_assistant,
    )
    places = {node: out / f"node-{node}" for node in nodes}
    for place in *places.values(), out / "hub":
        folder.refuse_unless_ours(place)
    wirings = {node: folder.earlier_wiring(place) for node, place in places.items()}

    if renew:
        secret_store.revoke("nodes", [node.lower() for node in renew])
    for node, password in secret_store.secrets("nodes", nodes).items():
        folder.write_bundle(places[node], bundles.node_bundle(node, password, site, wirings[node]))
    folder.write_bundle(out / "hub", bundles.hub_bundle(source, game.parent, secret_store, site))
    if site.outside_broker:
        folder.write_files(out / "outside-broker", bundles.outside_broker_files(secret_store, site))
    _say_what_is_next(game, data, out, list(places.values()), site)
    for fault in unplayable(source.game, game.parent):
        click.echo(f"Warning: {game}: {fault}", err=True)


def _nodes(
    source: Source, secret_store: SecretStore, spare: Collection[str], renew: Collection[str]
) -> list[str]:
    known = [*source.game.nodes, *secret_store.known("nodes")]
    problems = [
        f"--spare: {quoted(node)} cannot be a node's id. Use up to 64 letters, digits and hyphens."
        for node in spare
        if not NODE_ID.fullmatch(node.lower())
    ] + [
        f"--renew: there is no node {quoted(node)}. {suggestion(node, known)}"
        for node in renew
        if node.lower() not in known
    ]
    if problems:
        raise InvalidInputError(*problems)
    return list(dict.fromkeys(node.lower() for node in (*source.game.nodes, *spare, *renew)))


def _wifi_password(network: str) -> str:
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
