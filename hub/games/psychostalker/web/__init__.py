"""PsychoStalker's pages: the dashboard, the host's page, the phones and the public screen."""

from flask.typing import ResponseReturnValue

from hub.games.psychostalker.web import casting, corrections, dashboard, hiding, phone, rehearsal, scores
from hub.games.psychostalker.web.routes import blueprint
from hub.web.page import Page, render
from hub.web.plugins import STAFF, GamePlugin, Panel, Tab

__all__ = ["PLUGIN", "corrections", "rehearsal"]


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
    tabs=[
        Tab("Scores", "psychostalker.show_scores", (*STAFF, "player"), 60, when=scores.is_offered),
        Tab("Rehearsal", "psychostalker.show_rehearsal", STAFF, 80, when=lambda page: page.backstage),
    ],
    panels=[
        Panel("alarm", "psychostalker/callers.html", roles=STAFF),
        Panel("players", "psychostalker/join.html", casting.choices, STAFF),
        Panel("round", "psychostalker/casting.html", casting.round_choices, STAFF),
        Panel("evening", "psychostalker/teardown.html", hiding.teardown, STAFF),
        Panel("setup", "psychostalker/hiding.html", hiding.errands, STAFF, order=10),
        Panel("setup", "psychostalker/house.html", casting.house, STAFF, order=20),
        Panel("offline_scan", "psychostalker/offline_scan.html", phone.held_codes, ("player", "host")),
        Panel("phone", "psychostalker/leaders.html", scores.panel, ("player", "host")),
        Panel("screen", "psychostalker/leaders.html", scores.panel, ("screen",), order=-10),
    ],
    assets=["map.css", "chase.css"],
)
