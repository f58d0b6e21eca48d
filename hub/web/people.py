"""Who may sign in: each player's QR code, the host's and the screen's links, and the roster."""

from typing import Any

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from hub.roster import UID_FORMATS, read_roster
from hub.rules.verdict import accept
from hub.rules.viewer import HOST, SCREEN, ForbiddenError, Viewer
from hub.web.acting import act
from hub.web.markup import counted
from hub.web.page import Page, backstage, render, the_page
from hub.web.plugins import STAFF, Plugin, Tab
from props.errors import InvalidInputError, quoted

WELCOME_S = 600
MOST_LATECOMERS = 20

blueprint = Blueprint("people", __name__)


@blueprint.get("/players")
def players() -> str:
    page = the_page(*STAFF)
    return render(
        "players.html",
        players=list(page.game.setup.players),
        latecomers=_latecomers(page),
        has_host=page.game.has_host,
        uid_formats=UID_FORMATS,
        url=page.hub.url,
    )


@blueprint.get("/links/<who>")
def link(who: str) -> str:
    page = the_page(*STAFF)
    if who.removeprefix("player:") not in _latecomers(page):
        _check_may_have(who)
    viewer = _guest(page, who)
    return render(
        "parts/link.html",
        who=who,
        name=_name(page, viewer),
        url=page.hub.link(viewer),
        can_revoke=viewer != page.viewer and (page.backstage or not viewer.player),
    )


@blueprint.post("/links/<who>/revoke")
def revoke(who: str) -> dict[str, Any]:
    page = the_page(*STAFF)
    _check_may_have(who)
    viewer = _guest(page, who)
    if viewer == page.viewer:
        raise ForbiddenError("That would sign you out for good. Revoke it from the game master's pages.")
    page.hub.secret_store.revoke("players" if viewer.player else "staff", [viewer.player or viewer.role])
    return accept("revoked", f"The old link for {_name(page, viewer)} is dead. Show the new one.").as_json()


def _check_may_have(who: str) -> None:
    """A player's link shows where they are, so a host has it only while he may see everything."""
    if who not in ("host", "screen"):
        backstage()


def _latecomers(page: Page) -> set[str]:
    """Those whom a host has just added. They stand beside him, and have no card to sign in with."""
    if page.backstage:
        return set()
    with page.hub.referee.lock:
        joinings = page.hub.referee.journal.latest(MOST_LATECOMERS, code="joined")
    return {
        entry.input["player"].lower()
        for entry in joinings
        if entry.sender == "host" and page.game.t - entry.t < WELCOME_S
    }


def _guest(page: Page, who: str) -> Viewer:
    guests = [SCREEN, *([HOST] if page.game.has_host else [])]
    guests += [Viewer("player", player) for player in page.game.setup.players]
    if (viewer := next((guest for guest in guests if str(guest) == who), None)) is None:
        raise NotFound(f"There is no link for {quoted(who)}.")
    return viewer


def _name(page: Page, viewer: Viewer) -> str:
    return str(page.game.setup.name_of(viewer.player, "players")) if viewer.player else f"the {viewer.role}"


@blueprint.post("/players/roster")
def roster() -> dict[str, Any]:
    page, sheet = backstage(), request.files.get("roster")
    if sheet is None:
        raise InvalidInputError("Choose a CSV file.")
    uid_format = request.form.get("uid_format", "auto")
    read = read_roster(sheet.read(), sheet.filename or "The roster", page.game.setup, uid_format)
    if not read.patch:
        return accept("noted", "The game already has all that is in this roster.").as_json()
    answer = act(page.viewer, {"do": "edit", "patch": read.patch})
    if answer["ok"]:
        listed = [player for player in read.patch.get("players", {}).values() if player is not None]
        answer["message"] = "\n".join([f"{counted(len(listed), 'player')} added or updated.", *read.notes])
    return answer


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Players", "people.players", STAFF, order=20)])
