"""The button that searches for a fair set-up, and the one that takes what it found."""

import secrets
from typing import Any

from hub.games.psychostalker.evening.turns import in_turn
from hub.games.psychostalker.plan.background import FairSearches
from hub.games.psychostalker.plan.fair import describe
from hub.games.psychostalker.web.casting import cast_news
from hub.games.psychostalker.web.routes import blueprint, chase_round, rounds_so_far, staying
from hub.rules.verdict import accept, refuse
from hub.web.acting import act, body
from hub.web.context import own_part
from hub.web.page import Page, backstage
from props.errors import InvalidInputError
from props.gamefile.edits import diff

TOO_LATE = refuse("wrong_phase", "The set-up is chosen before the start. Begin a new round first.")
PLACED = refuse("wrong_phase", "Props have been placed for this round. Begin a new round, and search then.")


def _is_placed(page: Page) -> bool:
    """Return whether a prop was recorded somewhere by hand. An edit of the set-up might leave it there."""
    return any(spot.moved is not None for spot in chase_round(page).spots.values())


def _searches() -> FairSearches:
    return own_part(FairSearches, FairSearches)


def context(page: Page) -> dict[str, Any]:
    """Return what the Rehearsal page shows of the latest search."""
    latest, now = _searches().latest, chase_round(page).setup.document()
    found = latest.found if latest else None
    return {
        "search": latest,
        "told": describe(found) if found else [],
        "is_taken": bool(found and not diff(now, found.setup.document())),
        "is_usable": bool(latest and found and latest.setup.document() == now),
    }


@blueprint.post("/fair")
def begin_search() -> dict[str, Any]:
    page, share = backstage(), body().get("share", 0.5)
    if type(share) not in (int, float) or not 0 <= share <= 1:
        raise InvalidInputError("Give the victims' share of the wins as a number from 0 to 1.")
    if page.game.phase != "setup":
        return TOO_LATE.as_json()
    if _is_placed(page):
        return PLACED.as_json()
    setup = chase_round(page).setup
    _searches().begin(setup, share, secrets.randbelow(10**6), in_turn(rounds_so_far(page), staying(page)))
    return accept("searching", "The search has begun.").as_json()


@blueprint.post("/fair/stop")
def stop_search() -> dict[str, Any]:
    backstage()
    _searches().stop()
    return accept("stopped", "The search is stopped.").as_json()


@blueprint.post("/fair/use")
def use_what_was_found() -> dict[str, Any]:
    page, latest = backstage(), _searches().latest
    game = chase_round(page)
    if game.phase != "setup":
        return TOO_LATE.as_json()
    if not (latest and latest.found and latest.setup.document() == game.setup.document()):
        return refuse("stale", "The set-up has changed since that search. Search again.").as_json()
    found = latest.found
    if _is_placed(page):
        return PLACED.as_json()
    answer = act(page.viewer, {"do": "edit", "patch": found.patch})
    if answer["ok"]:
        answer |= {"message": " ".join(cast_news(page, found.setup)), "go": "/setup#hiding"}
    return answer
