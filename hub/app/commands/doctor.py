import json
import sys
import threading
from pathlib import Path
from typing import Any

import click

from hub.app.commands._options import data_option, json_option
from hub.last_print import last_print
from hub.machine import checkup
from hub.machine.checkup import Finding
from hub.settings import HTTP_PORT
from props.address import pages_url
from props.broker import PORTS
from props.discovery import lan_address, own_addresses

PORT = click.IntRange(1, 65535)
PROBLEMS_FOUND = 1


@click.command("doctor")
@data_option
@click.option("--port", type=PORT, default=HTTP_PORT, show_default=True, metavar="N", help="The pages' port.")
@click.option(
    "--broker-port", type=PORT, default=PORTS["mqtt"], show_default=True, metavar="N", help="The nodes'."
)
@click.option("--url", help="The hub's address, if it is given one with --url.")
@click.option(
    "--wait",
    type=click.IntRange(1, 3600),
    metavar="SECONDS",
    help="Show a QR code, and wait for a phone to get through to it.",
)
@json_option
def command(
    data: Path, port: int, broker_port: int, url: str | None, wait: int | None, as_json: bool
) -> None:
    """Check this computer and its network for what spoils a game. Run it with the hub stopped."""
    here = f"http://{lan_address() or 'localhost'}:{port}"
    network, pages = checkup.network(), checkup.pages_port(port)
    can_wait = wait is not None and network.level == pages.level == "ok"
    visitor = _wait_for_a_phone(here, port, wait) if wait and can_wait else None
    phones = checkup.phones(visitor, has_waited=True) if can_wait else NOT_TRIED
    findings = [
        network,
        pages,
        checkup.firewall([port, broker_port], is_reached=bool(visitor)),
        phones,
        checkup.printed_address(last_print(data), pages_url(url) if url else here),
        checkup.mosquitto(),
        checkup.broker_port(broker_port),
        checkup.disk(data),
        checkup.battery(),
    ]
    if as_json:
        click.echo(json.dumps({"findings": [finding._asdict() for finding in findings]}))
    for finding in () if as_json else findings:
        click.echo(
            f"{finding.level:8} {finding.message}" + (f"\n{'':8} {finding.fix}" if finding.fix else "")
        )
    sys.exit(PROBLEMS_FOUND if any(finding.level == "problem" for finding in findings) else 0)


NOT_TRIED = Finding(
    "phones",
    "warning",
    "Whether phones get through was not tried. Some networks keep their devices apart.",
    "Add --wait 60, and scan the code with a phone.",
)


def _wait_for_a_phone(url: str, port: int, seconds: int) -> str | None:
    """Serve one page, and return the address of the first other device that opens it."""
    import segno
    from flask import Flask, request

    from hub.web.server import listen, serving

    app, arrived, visitors = Flask(__name__), threading.Event(), list[str]()

    @app.get("/")
    def greet() -> Any:
        address = request.remote_addr or ""
        if address.startswith("127.") or address in own_addresses():
            return "Open this on a phone, and not on the hub's own computer."
        visitors.append(address)
        arrived.set()
        return (
            '<meta name="viewport" content="width=device-width"><h1>This phone gets through to Pfahler.</h1>'
        )

    with listen("0.0.0.0", port) as listener, serving(app, listener):
        segno.make(url, micro=False).terminal(sys.stderr, compact=True)
        click.echo(f"On a phone on the game's Wi-Fi, scan this or open {url}", err=True)
        return visitors[0] if arrived.wait(seconds) else None
