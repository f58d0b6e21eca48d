"""What every page is made from: one snapshot of the game, and one viewer's view of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

from flask import current_app, g, render_template, request, url_for
from markupsafe import Markup

from hub.referee.live import Referee
from hub.rules.game import Game
from hub.rules.viewer import ForbiddenError, Viewer
from hub.web.context import part, signed_in, site
from hub.web.plugins import STAFF, GamePlugin, Plugin, Tab


@dataclass
class Page:
    viewer: Viewer
    game: Game[Any]
    """This request's own snapshot. It holds every secret, so templates are not given it."""

    @cached_property
    def view(self) -> dict[str, Any]:
        return site().streams.views.of(self.game, self.viewer)

    @property
    def backstage(self) -> bool:
        """Whether this is someone who runs the game and may, just now, see all of it."""
        return self.viewer.role in STAFF and self.game.sees_all(self.viewer)

    @property
    def player(self) -> str | None:
        """Whom the viewer plays. A host plays too."""
        return self.viewer.player or (
            self.view.get("me", {}).get("id") if self.viewer.role == "host" else None
        )


def the_page(*roles: str) -> Page:
    """Return this request's page. Raises Unauthorized, or ForbiddenError for a role that is not given."""
    viewer = signed_in(*roles)
    if "page" not in g:
        g.page = Page(viewer, part(Referee).snapshot())
    page: Page = g.page
    return page


def backstage() -> Page:
    """Return this request's page, or raise ForbiddenError unless its viewer may see the whole game."""
    page = the_page(*STAFF)
    if not page.backstage:
        raise ForbiddenError("That would give the game away. Pause it, and choose “Look at everything”.")
    return page


def plugins() -> list[Plugin]:
    found: list[Plugin] = current_app.extensions["pfahler.plugins"]
    return found


def game_plugin() -> GamePlugin:
    return next(plugin for plugin in plugins() if isinstance(plugin, GamePlugin))


def render(template: str, /, **context: Any) -> str:
    """Render a template with the viewer's state, the other names in docs/pages.md, and `context`."""
    page = the_page()
    common = {
        "view": page.view,
        "viewer": page.viewer,
        "now": page.game.t,
        "backstage": page.backstage,
        "playing": page.player,
        "safety": page.game.setup.safety,
        "name_of": page.game.setup.name_of,
        # Each camera scan opens a tab, and a stream that is closed holds its thread for some seconds more.
        "link": "poll" if request.endpoint == "home.scan" else "stream",
    }
    return render_template(template, **common | context)


def last_seen(player: str) -> tuple[str, float | None] | None:
    """Return where and when a player was last seen, if this viewer may know that in a roll call."""
    page = the_page()
    is_emergency_after_the_end = page.viewer.role in STAFF and page.game.phase == "over" and page.game.calls
    may_know = (page.backstage or is_emergency_after_the_end) and player in page.game.setup.players
    return page.game.last_seen(player) if may_know else None


def tabs() -> Iterator[tuple[Tab, int]]:
    """Yield the viewer's tabs in order, each with the number on its badge."""
    page = the_page()
    for tab in sorted((tab for plugin in plugins() for tab in plugin.tabs), key=attrgetter("order")):
        if page.viewer.role in tab.roles and tab.when(page):
            yield tab, tab.count(page)


def panels(slot: str) -> Markup:
    """Render the panels that plug-ins offer this viewer for a slot."""
    page = the_page()
    offered = (panel for plugin in plugins() for panel in plugin.panels if panel.slot == slot)
    return Markup().join(
        Markup(render(panel.template, **context))
        for panel in sorted(offered, key=attrgetter("order"))
        if page.viewer.role in panel.roles and (context := panel.context(page)) is not None
    )


def assets(suffix: str) -> list[str]:
    """Return the URLs of the plug-ins' scripts or style sheets."""
    return [
        url_for(f"{p.blueprint.name}.static", filename=name)
        for p in plugins()
        for name in p.assets
        if name.endswith(suffix)
    ]
