"""Rehearsing the hub's own game, and drawing what comes of it."""

from typing import Any, cast

from werkzeug.exceptions import NotFound

from hub.rehearsal.background import Rehearsals
from hub.rehearsal.players.habits import ASSUMPTIONS
from hub.rehearsal.report import CAUTION
from hub.rehearsal.wording import spread
from hub.rules.psychostalker.night import Night
from hub.rules.verdict import accept, refuse
from hub.web.acting import body
from hub.web.page import Page, backstage, render
from props.errors import Unreadable
from props.gamefile.psychostalker import Chase

SIZES = (100, 300, 1000)
MOST_GAMES = 5000


def is_offered(page: Page) -> bool:
    return page.backstage and isinstance(page.game, Night)


def show() -> str:
    page = _page()
    latest = _rehearsals(page).latest
    return render(
        "rehearsal/figures.html",
        rehearsal=latest,
        report=latest and latest.report(),
        is_outdated=latest and latest.setup.document() != _setup(page).document(),
        poll=1 if latest and latest.is_running else None,
        sizes=SIZES,
        spread=spread,
        caution=CAUTION,
        assumptions=ASSUMPTIONS,
    )


def begin() -> dict[str, Any]:
    page, games = _page(), body().get("games")
    if type(games) is not int or not 1 <= games <= MOST_GAMES:
        raise Unreadable(f"games: give a whole number from 1 to {MOST_GAMES}.")
    if page.game.phase == "setup" and (errors := page.game.check().errors):
        return refuse("bad_setup", f"The set-up is not ready. {errors[0].message}").as_json()
    _rehearsals(page).begin(_setup(page), games)
    return accept("rehearsing", "The rehearsal has begun.").as_json()


def stop() -> dict[str, Any]:
    _rehearsals(_page()).stop()
    return accept("stopped", "The rehearsal is stopped.").as_json()


def _page() -> Page:
    if not is_offered(page := backstage()):
        raise NotFound("Only a game of PsychoStalker can be rehearsed.")
    return page


def _rehearsals(page: Page) -> Rehearsals:
    found: Rehearsals = page.hub.extras.setdefault("rehearsals", Rehearsals())
    return found


def _setup(page: Page) -> Chase:
    """Before the start, with the props where the stalker has put them. After it, as the file has them."""
    game = cast(Night, page.game)
    if game.phase != "setup":
        return game.setup
    placed = {
        prop: {"at": spot.at, "on": spot.on} for prop, spot in game.spots.items() if spot.moved is not None
    }
    return game.edited({"props": placed})
