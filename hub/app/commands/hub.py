import os
from pathlib import Path

import click

from hub.app.commands._options import data_option, game_argument, prefix_option
from hub.app.running import run_until, running_hub, take_over_process
from hub.context import Hub
from hub.rules.viewer import GAME_MASTER, HOST, SCREEN
from hub.settings import HTTP_PORT, LOOPBACK, Settings
from props.address import pages_url
from props.broker import PORTS, BrokerAddress
from props.protocol import Topics

PORT = click.IntRange(0, 65535)


@click.command("hub")
@game_argument
@data_option
@click.option("--host", default=LOOPBACK, show_default=True, help="Use 0.0.0.0 to let phones and nodes in.")
@click.option("--port", type=PORT, default=HTTP_PORT, show_default=True, metavar="N", help="The pages' port.")
@click.option("--url", help="The address to put in sign-in links and on cards, if not this machine's own.")
@click.option(
    "--broker",
    envvar="PFAHLER_BROKER",
    metavar="URL",
    help="Use this broker, mqtt[s]://[user:password@]host:port, and start none.",
)
@click.option("--ca-file", type=click.Path(path_type=Path), help="Who signed that broker's certificate.")
@click.option(
    "--broker-port",
    type=PORT,
    default=PORTS["mqtt"],
    show_default=True,
    metavar="N",
    help="Its own broker's.",
)
@prefix_option
@click.option("--home-assistant", is_flag=True, help="Make each node appear in Home Assistant.")
@click.option("--apply", is_flag=True, help="Apply a changed game file to the stored game.")
@click.option("--fresh", is_flag=True, help="Start a new round from the file. The stored one is kept.")
def command(
    game: Path,
    data: Path,
    host: str,
    port: int,
    url: str | None,
    broker: str | None,
    ca_file: Path | None,
    broker_port: int,
    prefix: str,
    home_assistant: bool,
    apply: bool,
    fresh: bool,
) -> None:
    """Run a game, or go on with the one in the data directory."""
    if apply and fresh:
        raise click.UsageError("Give --apply or --fresh, not both.")
    address = BrokerAddress.parse(broker, ca_file) if broker else None
    if ca_file and not (address and address.tls):
        raise click.UsageError("--ca-file is for an outside broker with TLS, as in --broker mqtts://HOST.")
    settings = Settings(
        game=game,
        data=data,
        host=host,
        port=port,
        broker=address,
        broker_port=broker_port,
        topics=Topics(prefix),
        url=pages_url(url) if url else None,
        token=os.environ.get("PFAHLER_TOKEN", "").strip() or None,
        on_change="apply" if apply else "fresh" if fresh else "stop",
        home_assistant=home_assistant,
    )
    stopping = take_over_process()
    with running_hub(settings) as hub:
        click.echo(_greeting(hub))
        run_until(stopping, hub)


def _greeting(hub: Hub) -> str:
    game, settings = hub.referee.snapshot(), hub.settings
    # A token that came from the environment is kept out of the log.
    own_link = f"{hub.url} (sign in with PFAHLER_TOKEN)" if settings.token else hub.link(GAME_MASTER)
    lines = [
        f"{game.setup.title}: round {hub.rounds.current()}, kept in {settings.data}. {game.standing()}",
        f"  Game master:   {own_link}",
        *([f"  Playing host:  {hub.link(HOST)}"] if game.has_host else []),
        f"  Public screen: {hub.link(SCREEN)}",
        f"  Broker:        {hub.gateway.link.address}" + (f" ({hub.broker.name})" if hub.broker else ""),
    ]
    if settings.host == LOOPBACK:
        lines.append("Only this machine can connect. To let phones and nodes in, add --host 0.0.0.0.")
    return "\n".join([*lines, "Ctrl-C stops the hub. The same command goes on with the game."])
