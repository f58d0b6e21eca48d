"""The pages of Puzzles: the game master's, the room's screen, the team's phones, and the figures."""

from flask import redirect
from flask.typing import ResponseReturnValue

from hub.games.puzzles.web import dashboard, records, screen_links, team_pages
from hub.games.puzzles.web.routes import blueprint
from hub.web.page import Page
from hub.web.plugins import GamePlugin, Tab

__all__ = ["PLUGIN", "records", "screen_links"]


def _home(page: Page) -> ResponseReturnValue:
    if page.viewer.role == "gm":
        return dashboard.dashboard(page)
    return team_pages.phone(page) if page.viewer.player else team_pages.screen(page)


PLUGIN = GamePlugin(
    blueprint=blueprint,
    home=_home,
    scan=lambda _page, _thing, _code: redirect("/", 303),
    assets=["graph.css", "room.css", "timers.js"],
    tabs=[Tab("Try it", "puzzles.try_out", order=2), Tab("Figures", "puzzles.figures_page", order=3)],
)
