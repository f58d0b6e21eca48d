"""Rehearsing the hub's own game, and drawing what comes of it."""

from typing import Any, cast

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.players.habits import ASSUMPTIONS
from hub.games.psychostalker.rehearsal.background import Rehearsals
from hub.games.psychostalker.rehearsal.report import CAUTION
from hub.games.psychostalker.rehearsal.wording import spread
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.web import fair
from hub.games.psychostalker.web.routes import blueprint
from hub.rules.verdict import accept, refuse
from hub.web.acting import body
from hub.web.context import own_part
from hub.web.page import Page, backstage, render
from props.errors import InvalidInputError

SIZES = (100, 300, 1000)
MOST_GAMES = 5000


@blueprint.get("/rehearsal")
def show_rehearsal() -> str:
    page = backstage()
    latest = _rehearsals().latest
    searched = fair.context(page)
    return render(
        "psychostalker/rehearsal.html",
        rehearsal=latest,
        report=latest and latest.report(),
        is_outdated=latest and latest.setup.document() != _setup(page).document(),
        poll=1 if any(work and work.is_running for work in (latest, searched["search"])) else None,
        sizes=SIZES,
        spread=spread,
        caution=CAUTION,
        assumptions=ASSUMPTIONS,
        **searched,
    )


@blueprint.post("/rehearsal")
def begin_rehearsal() -> dict[str, Any]:
    page, games = backstage(), body().get("games")
    if type(games) is not int or not 1 <= games <= MOST_GAMES:
        raise InvalidInputError(f"Give a whole number of games from 1 to {MOST_GAMES}.")
    if page.game.phase == "setup" and (errors := page.game.check().errors):
        return refuse("bad_setup", f"The set-up is not ready. {errors[0].message}").as_json()
    _rehearsals().begin(_setup(page), games)
    return accept("rehearsing", "The rehearsal has begun.").as_json()


@blueprint.post("/rehearsal/stop")
def stop_rehearsal() -> dict[str, Any]:
    backstage()
    _rehearsals().stop()
    return accept("stopped", "The rehearsal is stopped.").as_json()


def _rehearsals() -> Rehearsals:
    return own_part(Rehearsals, Rehearsals)


def _setup(page: Page) -> Chase:
    """Return the set-up to rehearse: with the props as placed before the start, and as filed after it."""
    game = cast(ChaseRound, page.game)
    if game.phase != "setup":
        return game.setup
    placed = {
        prop: {"at": spot.at, "on": spot.on} for prop, spot in game.spots.items() if spot.moved is not None
    }
    return game.edited({"props": placed})
