"""Who may sign in: each player's QR code, the host's and the screen's links, and the roster."""

from typing import Any

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from hub.rules.verdict import accept
from hub.rules.viewer import HOST, SCREEN, Forbidden, Viewer
from hub.web.acting import act
from hub.web.markup import counted
from hub.web.page import Page, backstage, render, the_page
from hub.web.plugins import STAFF, Plugin, Tab
from props.errors import Unreadable, quoted
from props.roster import UID_FORMATS, read_roster

blueprint = Blueprint("people", __name__)


@blueprint.get("/players")
def players() -> str:
    page = the_page(*STAFF)
    return render(
        "players.html",
        players=list(page.game.setup.players),
        has_host=page.game.has_host,
        uid_formats=UID_FORMATS,
        url=page.hub.url,
    )


@blueprint.get("/links/<who>")
def link(who: str) -> str:
    page, viewer = _guest(who)
    url = page.hub.link(viewer)
    return render("parts/link.html", who=who, name=_name(page, viewer), url=url)


@blueprint.post("/links/<who>/revoke")
def revoke(who: str) -> dict[str, Any]:
    page, viewer = _guest(who)
    if viewer == page.viewer:
        raise Forbidden("That would sign you out for good. Revoke it from the game master's pages.")
    page.hub.keyring.revoke("players" if viewer.player else "staff", [viewer.player or viewer.role])
    return accept("revoked", f"The old link for {_name(page, viewer)} is dead. Show the new one.").as_json()


def _guest(who: str) -> tuple[Page, Viewer]:
    """A player's link shows where they are, so a host gets it only while he may see everything."""
    page = the_page(*STAFF) if who in ("host", "screen") else backstage()
    guests = [SCREEN, *([HOST] if page.game.has_host else [])]
    guests += [Viewer("player", player) for player in page.game.setup.players]
    if (viewer := next((guest for guest in guests if str(guest) == who), None)) is None:
        raise NotFound(f"There is no link for {quoted(who)}.")
    return page, viewer


def _name(page: Page, viewer: Viewer) -> str:
    return str(page.game.setup.name_of(viewer.player, "players")) if viewer.player else f"the {viewer.role}"


@blueprint.post("/players/roster")
def roster() -> dict[str, Any]:
    page, sheet = backstage(), request.files.get("roster")
    if sheet is None:
        raise Unreadable("Choose a CSV file.")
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
