import os
import sys
import threading
import webbrowser

import click

from hub.app.commands._options import rules_option
from hub.app.demo import running_demo
from hub.app.running import run_until, take_over_process
from hub.demo.director import Director
from hub.rules.viewer import GAME_MASTER, SCREEN
from hub.settings import HTTP_PORT


@click.command("demo")
@rules_option
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=f"[default: {HTTP_PORT}, or any that is free]"
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--pace", type=click.IntRange(1, 100), default=1, metavar="N", help="Play N times as fast.")
def command(rules: str, port: int | None, no_browser: bool, pace: int) -> None:
    """Watch simulated players play, with no hardware and no set-up."""
    stopping = take_over_process()
    with running_demo(rules, port, os.environ.get("PFAHLER_TOKEN", "").strip() or None, pace) as hub:
        link = hub.link(GAME_MASTER)
        # A token that came from the environment is kept out of the log.
        shown = f"{hub.url} (sign in with PFAHLER_TOKEN)" if hub.settings.token else link
        lines = [
            hub.parts[Director].about,
            f"  Dashboard:     {shown}",
            f"  Public screen: {hub.link(SCREEN)}",
            f"  Broker:        {hub.gateway.link.address}" + (f" ({hub.broker.name})" if hub.broker else ""),
            "Ctrl-C stops the demo. Nothing is kept.",
        ]
        click.echo("\n".join(lines))
        if not no_browser and _has_a_screen():
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], name="browser", daemon=True).start()
        run_until(stopping, hub)


def _has_a_screen() -> bool:
    """Return whether there is a display. With none, `webbrowser` would open a text browser here."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
