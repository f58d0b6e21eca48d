"""PsychoStalker's pages: the dashboard, the host's page, the phones and the public screen."""

from flask.typing import ResponseReturnValue

from hub.web.page import Page, render
from hub.web.plugins import STAFF, GamePlugin, Panel
from hub.web.psychostalker import casting, corrections, dashboard, hiding, phone
from hub.web.psychostalker.routes import blueprint

__all__ = ["PLUGIN", "corrections"]


def home(page: Page) -> ResponseReturnValue:
    if page.backstage:
        return dashboard.dashboard(page)
    if page.viewer.role == "screen":
        return render("psychostalker/screen.html", **(dashboard.scene(page) if page.view["sees_all"] else {}))
    return phone.home(page)


PLUGIN = GamePlugin(
    blueprint=blueprint,
    home=home,
    scan=phone.scan,
    next_round=casting.next_round,
    node_roles=casting.node_roles,
    panels=[
        Panel("alarm", "psychostalker/callers.html", roles=STAFF),
        Panel("players", "psychostalker/join.html", casting.choices, STAFF),
        Panel("round", "psychostalker/casting.html", casting.choices, STAFF),
        Panel("evening", "psychostalker/teardown.html", hiding.teardown, STAFF),
        Panel("setup", "psychostalker/hiding.html", hiding.errands, STAFF, order=10),
    ],
    assets=["map.css", "chase.css"],
)
