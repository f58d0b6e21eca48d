import os
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote

import click

from hub.settings import HTTP_PORT, LOOPBACK


@click.command("open")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="~/Pfahler",
    show_default=True,
    metavar="DIR",
    help="Where your games are kept, each with its rounds and passwords.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=HTTP_PORT, show_default=True, metavar="N")
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 begins with phones let in.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def command(data: Path, port: int, host: str, no_browser: bool) -> None:
    """Make, prepare and play games in the browser. Begin here."""
    # `pfahler --help` loads every command, and has no need of the editor.
    from hub.app.library.network import Network
    from hub.app.library.running import running_library
    from hub.app.running import take_over_process

    token, network = os.environ.get("PFAHLER_TOKEN", "").strip() or None, Network(host, port)
    stopping = take_over_process()
    with running_library(data, network, token) as site:
        link = f"{network.own_url}/library/in/{quote(site.auth.token, safe='')}"
        # A token that came from the environment is kept out of the log.
        shown = f"{network.own_url}/games (sign in with PFAHLER_TOKEN)" if token else link
        click.echo(f"Pfahler is open: {shown}")
        click.echo(
            f"Your games are kept in {site.library.root}. Leave this window open. Ctrl-C stops Pfahler."
        )
        has_screen = sys.platform != "linux" or any(
            map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
        )
        # With no screen, `webbrowser` would hand the terminal to a text browser.
        if has_screen and not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], name="browser", daemon=True).start()
        while not stopping.wait(1):
            pass
