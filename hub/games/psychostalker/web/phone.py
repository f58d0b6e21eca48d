"""A player's page, the host's, and the page of a scanned code. All are made from the viewer's own view."""

from collections.abc import Iterable
from typing import Any

from flask import make_response, request
from flask.typing import ResponseReturnValue

from hub.games.psychostalker.rules.offers import Offer, offers, sight
from hub.games.psychostalker.web.routes import night
from hub.web.context import site
from hub.web.home import unknown_code
from hub.web.page import Page, render
from props.briefings import CHASE_SAFETY, CONTACT, briefing, safety_lines

# Each camera scan opens a tab of its own, so a cookie carries the prop on to the door that is scanned next.
LAST_PROP = "pfahler-prop"
LAST_PROP_S = 300
AT_A_DOOR_S = 60


def home(page: Page) -> str:
    view = page.view
    # The page has its own buttons for claims.
    standing = [offer for offer in offers(night(page), page.viewer) if "claim" not in offer.input]
    return render(
        "psychostalker/phone.html",
        offers=_with_codes(page, standing, {}),
        briefing=briefing(view["me"]["role"] if "me" in view else "gone", view["extended"]),
        cautions=(CONTACT, *CHASE_SAFETY),
        safety_lines=[(label, value) for label, value in safety_lines(page.game.setup.safety) if value],
        standing=page.game.standing() if view["sees_all"] else None,
        kill_line=_last_kill(page) if page.viewer.role == "host" else None,
    )


def scan(page: Page, thing: str, code: str) -> ResponseReturnValue:
    game = night(page)
    if (seen := sight(game, page.viewer, thing)) is None:
        return unknown_code(code)
    codes, earlier = {thing: code}, None
    if (last := request.cookies.get(LAST_PROP)) and (earlier := site().auth.scanned(page.viewer, last)):
        codes[earlier] = last
    offered = _with_codes(page, offers(game, page.viewer, thing, earlier), codes)
    poll = 2 if _stands_at(page, thing) else None
    response = make_response(
        render("psychostalker/scan.html", seen=seen, code=code, offers=offered, poll=poll)
    )
    # An older tab that brings itself up to date has scanned nothing.
    if seen["section"] == "props" and "Pfahler-Refetch" not in request.headers:
        response.set_cookie(LAST_PROP, code, LAST_PROP_S, httponly=True, samesite="Lax")
    elif last and not earlier:
        response.delete_cookie(LAST_PROP)
    return response


def _stands_at(page: Page, thing: str) -> bool:
    """Whether the player has just scanned this door, and so would see a friend unlock it."""
    doors = page.view["me"]["doors"] if "me" in page.view else []
    return bool(doors) and f"doors/{doors[0]['id']}" == thing and page.game.t - doors[0]["t"] < AT_A_DOOR_S


def _with_codes(page: Page, offered: Iterable[Offer], scanned: dict[str, str]) -> list[Offer]:
    """Each offer with the codes that it needs. Whoever holds a prop has its code, so need not scan it."""
    holds: list[dict[str, Any]] = page.view["me"]["holds"] if "me" in page.view else []
    codes = page.hub.secret_store.secrets("codes", [f"props/{prop['id']}" for prop in holds]) | scanned
    return [
        offer._replace(input={**offer.input, "code": [codes[need] for need in offer.needs]})
        for offer in offered
        if all(need in codes for need in offer.needs)
    ]


def _last_kill(page: Page) -> int | None:
    if not page.view["last_kill"]:
        return None
    with page.hub.referee.lock:
        return next((entry.line for entry in page.hub.referee.journal.latest(1, code="killed")), None)
