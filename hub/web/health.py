"""The nodes' health, making one blink, and adopting one that the game does not list."""

from typing import Any

from flask import Blueprint
from werkzeug.exceptions import NotFound

from hub.mqtt.gateway import Gateway
from hub.rules.verdict import accept, refuse
from hub.web.acting import body
from hub.web.context import part
from hub.web.page import Page, game_plugin, render, the_page
from hub.web.plugins import STAFF, Panel, Plugin, Tab
from props.errors import quoted
from props.signals import flash_show

MOST_OFFERED = 5

blueprint = Blueprint("health", __name__)


def troubled(page: Page) -> list[str]:
    return [
        node
        for node, health in page.view["nodes"].items()
        if not health["online"] or health.get("reader") == "fault" or health.get("low_voltage")
    ]


def _has_nodes(page: Page) -> bool:
    return bool(page.view["nodes"] or page.view["strangers"])


def _strangers(page: Page) -> dict[str, Any] | None:
    heard = [node for node, health in page.view["strangers"].items() if health["online"]]
    if not (heard and page.backstage):
        return None
    return {"strangers": {node: game_plugin().node_roles(page, node) for node in heard[:MOST_OFFERED]}}


@blueprint.get("/nodes")
def nodes() -> str:
    the_page(*STAFF)
    return render("nodes.html")


@blueprint.post("/nodes/blink")
def blink() -> dict[str, Any]:
    page, node = the_page(*STAFF), str(body().get("node"))
    health = page.view["nodes"].get(node) or page.view["strangers"].get(node)
    if health is None:
        raise NotFound(f"There is no node {quoted(node)}.")
    if not health["online"]:
        return refuse("offline", f"{node} is not heard, so it cannot blink. Check its power.").as_json()
    part(Gateway).show(node, flash_show("identify"), "identify")
    return accept("noted", f"{node} blinks and chirps for five seconds.").as_json()


PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Nodes", "health.nodes", STAFF, order=40, count=lambda page: len(troubled(page)))],
    panels=[
        Panel("health", "parts/health.html", lambda page: {} if _has_nodes(page) else None, STAFF),
        Panel("strangers", "parts/strangers.html", _strangers, STAFF),
    ],
)
