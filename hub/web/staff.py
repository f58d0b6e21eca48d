"""Named links for members of staff, each of which can be revoked alone."""

import unicodedata
from typing import Any

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from hub.addresses import Addresses
from hub.rules.verdict import accept, refuse
from hub.rules.viewer import GAME_MASTER, ForbiddenError
from hub.storage.secret_store import SecretStore
from hub.web.acting import body
from hub.web.auth import STAFF, Account
from hub.web.context import account, part, site
from hub.web.page import Page, render, the_page
from hub.web.plugins import Plugin, Tab
from props.errors import InvalidInputError

LONGEST_NAME = 40
MOST_MEMBERS = 50
ROLES = {"gm": "game master", "host": "host", "screen": "public screen"}

blueprint = Blueprint("staff", __name__)


@blueprint.get("/staff")
def members() -> str:
    page = _owners_page()
    listed = sorted(site().auth.members(), key=lambda member: str(member.member).casefold())
    return render("staff.html", members=listed, roles=ROLES, offered=_roles(page), longest=LONGEST_NAME)


@blueprint.post("/staff")
def add() -> dict[str, Any]:
    page, form = _owners_page(), body()
    name, role = form.get("name"), form.get("role")
    name = unicodedata.normalize("NFC", " ".join(name.split())) if isinstance(name, str) else ""
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InvalidInputError(f"name: give a name of up to {LONGEST_NAME} letters.")
    if role not in _roles(page):
        raise InvalidInputError(f"role: choose one of {', '.join(_roles(page))}.")
    wanted, listed = Account(STAFF[role], name), site().auth.members()
    others = [member for member in listed if member != wanted]
    if any(str(member.member).casefold() == name.casefold() for member in others):
        return refuse("name_taken", f"{name} already has a link. Revoke it, or use another name.").as_json()
    if len(others) >= MOST_MEMBERS:
        return refuse("too_many", f"There are {MOST_MEMBERS} named links. Revoke one first.").as_json()
    part(SecretStore).secret("staff", str(wanted))
    return accept("noted", f"{name} has a link as {ROLES[role]}. Press Sign-in to show it.").as_json()


@blueprint.get("/staff/link")
def link() -> str:
    _owners_page()
    member = Account.named(request.args.get("member", ""))
    if not member.member or (token := site().auth.token_of(member)) is None:
        raise NotFound("That link has been revoked.")
    return render("parts/link.html", name=member.member, url=f"{part(Addresses).url}/in/{token}")


@blueprint.post("/staff/revoke")
def revoke() -> dict[str, Any]:
    _owners_page()
    member = Account.named(str(body().get("member")))
    if not member.member:
        raise InvalidInputError("member: choose someone who has a named link.")
    part(SecretStore).revoke("staff", [str(member)])
    return accept("revoked", f"{member.member} is signed out everywhere, and the link is dead.").as_json()


def _roles(page: Page) -> list[str]:
    return [role for role in ROLES if role != "host" or page.game.has_host]


def _is_owner() -> bool:
    return account() == Account(GAME_MASTER)


def _owners_page() -> Page:
    """Refuse all but the game master's own link. A helper who could make links could keep a spare."""
    if not _is_owner():
        raise ForbiddenError("Only the link that the hub prints as it starts can manage named links.")
    return the_page()


PLUGIN = Plugin(
    blueprint=blueprint, tabs=[Tab("Staff", "staff.members", order=85, when=lambda _: _is_owner())]
)
