"""A player's page, the host's, and the page of a scanned code. All are made from the viewer's own view."""

from collections.abc import Iterable
from typing import Any

from flask import make_response, request
from flask.typing import ResponseReturnValue

from hub.games.psychostalker.briefings import CHASE_SAFETY, CONTACT, briefing, house_rules
from hub.games.psychostalker.rules.blows import victim_named
from hub.games.psychostalker.rules.offers import Offer, offers, sight
from hub.games.psychostalker.rules.sightings import as_remembered, stands_at
from hub.games.psychostalker.web.routes import chase_round
from hub.storage.secret_store import SecretStore
from hub.web.acting import undoable
from hub.web.context import part, site
from hub.web.home import unknown_code
from hub.web.page import Page, render
from props.briefings import safety_lines

# Each camera scan opens a tab of its own, so a cookie carries the prop on to the door that is scanned next.
LAST_PROP = "pfahler-prop"
LAST_PROP_S = 300
DENIAL_SHOWN_S = 300
NAMING = ("section", "id", "name")


def home(page: Page) -> str:
    view = page.view
    # The page has its own buttons for claims.
    standing = [offer for offer in offers(chase_round(page), page.viewer) if "claim" not in offer.input]
    return render(
        "psychostalker/phone.html",
        offers=_with_codes(page, standing, {}),
        briefing=briefing(view["me"]["role"] if "me" in view else "gone", view["extended"]),
        cautions=(*house_rules(chase_round(page).setup.house, view["extended"]), CONTACT, *CHASE_SAFETY),
        safety_lines=[(label, value) for label, value in safety_lines(page.game.setup.safety) if value],
        standing=page.game.standing() if view["sees_all"] else None,
        denied=_denied(page),
        last_kill=_last_kill(page) if page.viewer.role == "host" else None,
    )


def scan(page: Page, thing: str, code: str) -> ResponseReturnValue:
    game = chase_round(page)
    if (seen := sight(game, page.viewer, thing)) is None:
        return unknown_code(code)
    # An older tab that brings itself up to date has scanned nothing.
    is_scan = "Pfahler-Refetch" not in request.headers
    player = page.player if seen["section"] == "doors" and not page.view.get("sees_all", True) else None
    is_near = player is not None and stands_at(game, player, seen["id"])
    is_left = player is not None and not (is_scan or is_near)
    known = as_remembered(game, player, seen["id"]) if player and is_left else game
    if is_left:
        seen = (known and sight(known, page.viewer, thing)) or {key: seen[key] for key in NAMING}
    codes, earlier = {thing: code}, None
    if (last := request.cookies.get(LAST_PROP)) and (earlier := site().auth.scanned(page.viewer, last)):
        codes[earlier] = last
    offered = _with_codes(page, offers(known, page.viewer, thing, earlier), codes) if known else []
    response = make_response(
        render(
            "psychostalker/scan.html",
            seen=seen,
            code=code,
            offers=offered,
            is_scan=is_scan,
            is_left=is_left,
            denied=_denied(page),
            poll=2 if is_near else None,
        )
    )
    if seen["section"] == "props" and is_scan:
        response.set_cookie(LAST_PROP, code, LAST_PROP_S, httponly=True, samesite="Lax")
    elif last and not earlier:
        response.delete_cookie(LAST_PROP)
    return response


def _denied(page: Page) -> dict[str, Any] | None:
    """Return the player's own claim, if it has lately been denied."""
    denied = page.view["me"]["denied"] if "me" in page.view else None
    is_news = denied and page.game.t - denied["t"] < DENIAL_SHOWN_S and page.game.phase != "over"
    return denied if is_news else None


def _with_codes(page: Page, offered: Iterable[Offer], scanned: dict[str, str]) -> list[Offer]:
    """Return each offer with the codes that it needs.

    Whoever holds a prop has its code, so need not scan it.
    """
    holds: list[dict[str, Any]] = page.view["me"]["holds"] if "me" in page.view else []
    codes = part(SecretStore).secrets("codes", [f"props/{prop['id']}" for prop in holds]) | scanned
    return [
        offer._replace(input={**offer.input, "code": [codes[need] for need in offer.needs]})
        for offer in offered
        if all(need in codes for need in offer.needs)
    ]


def _last_kill(page: Page) -> dict[str, Any] | None:
    """Return the kill that the host may undo. Its name and its line come from one entry of the journal."""
    if page.view["confirmed"] or (entry := undoable(page.viewer)) is None:
        return None
    game = chase_round(page)
    return {"line": entry.line, "t": entry.t, "name": game.who(victim_named(game, entry.input) or "")}


def held_codes(page: Page) -> dict[str, Any]:
    """The printed code of each prop that the player holds, by its id, for presses made out of reach."""
    holds = [prop["id"] for prop in page.view["me"]["holds"]] if "me" in page.view else []
    codes = part(SecretStore).secrets("codes", [f"props/{prop}" for prop in holds])
    return {"codes": {prop: codes[f"props/{prop}"] for prop in holds}}
