import os
from pathlib import Path

import click

from hub.app.commands._options import data_option, game_argument, prefix_option
from hub.app.running import run_until, running_hub, take_over_process
from hub.app.whole_hub import Hub
from hub.rules.viewer import GAME_MASTER, HOST, SCREEN
from hub.settings import HTTP_PORT, LOOPBACK, Settings
from props.address import pages_url
from props.broker import PORTS, BrokerAddress
from props.protocol import Topics

PORT = click.IntRange(0, 65535)
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("hub")
@game_argument
@data_option
@click.option(
    "--copy-to",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep a running copy in this folder, on a second disk such as a USB stick.",
)
@click.option("--host", default=LOOPBACK, show_default=True, help="Use 0.0.0.0 to let phones and nodes in.")
@click.option("--port", type=PORT, default=HTTP_PORT, show_default=True, metavar="N", help="The pages' port.")
@click.option("--url", help="The address to put in sign-in links and on cards, if not this machine's own.")
@click.option(
    "--cert", type=FILE, metavar="FILE", help="Serve HTTPS with this PEM certificate. It needs --url."
)
@click.option("--key", type=FILE, metavar="FILE", help="The certificate's key, unless it is in that file.")
@click.option(
    "--behind-proxy", is_flag=True, help="A proxy on this machine serves the pages. It needs --url."
)
@click.option(
    "--broker",
    envvar="PFAHLER_BROKER",
    metavar="URL",
    help="Use this broker, mqtt[s]://[user:password@]host:port, and start none.",
)
@click.option(
    "--cluster",
    is_flag=True,
    help="That broker is a cluster: repeat each state, and rely on no retained one.",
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
    copy_to: Path | None,
    host: str,
    port: int,
    url: str | None,
    cert: Path | None,
    key: Path | None,
    behind_proxy: bool,
    broker: str | None,
    cluster: bool,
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
    if cluster and not address:
        raise click.UsageError("--cluster is for an outside broker. Name it with --broker.")
    url = pages_url(url) if url else None
    if key and not cert:
        raise click.UsageError("--key goes with --cert.")
    if cert and behind_proxy:
        raise click.UsageError("Give --cert or --behind-proxy, not both: a proxy has the certificate.")
    if cert and not (url or "").startswith("https://"):
        raise click.UsageError(
            "With --cert, give the name that it is for, as in --url https://hub.example.org:8080."
        )
    if behind_proxy and host not in (LOOPBACK, "::1", "localhost"):
        raise click.UsageError("With --behind-proxy, others could pose as the proxy. Leave --host out.")
    if behind_proxy and not url:
        raise click.UsageError(
            "With --behind-proxy, give the proxy's address, as in --url https://hub.example.org."
        )
    settings = Settings(
        game=game,
        data=data,
        copy_to=copy_to,
        host=host,
        port=port,
        broker=address,
        cluster=cluster,
        broker_port=broker_port,
        topics=Topics(prefix),
        url=url,
        cert=cert,
        key=key,
        behind_proxy=behind_proxy,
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
    if settings.copy_to:
        lines.append(f"  Running copy:  {settings.copy_to}")
    if hub.broker and hub.broker.shortfall and game.setup.nodes:
        lines.append(hub.broker.shortfall)
    if settings.host == LOOPBACK and not settings.behind_proxy:
        lines.append("Only this machine can connect. To let phones and nodes in, add --host 0.0.0.0.")
    return "\n".join([*lines, "Ctrl-C stops the hub. The same command goes on with the game."])
