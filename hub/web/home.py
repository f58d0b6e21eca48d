"""The two pages that each game supplies: a viewer's home, and the page of a printed code."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hub.web.context import site
from hub.web.page import game_plugin, render, the_page
from hub.web.plugins import STAFF, Plugin, Tab

LONGEST_CODE = 20

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    return game_plugin().home(the_page())


@blueprint.get("/c")
def typed() -> ResponseReturnValue:
    the_page(*STAFF, "player")
    code = _plain(request.args.get("code", ""))
    return redirect(url_for("home.scan", code=code) if code else "/", 303)


@blueprint.get("/c/<code>")
def scan(code: str) -> ResponseReturnValue:
    page, code = the_page(*STAFF, "player"), _plain(code)
    if (thing := site().auth.scanned(page.viewer, code)) is None:
        return unknown_code(code)
    return game_plugin().scan(page, thing, code)


def unknown_code(code: str) -> ResponseReturnValue:
    """Return the page that says that nothing bears this code."""
    # To fetch this page again would count as another guess.
    return render("unknown_code.html", code=code, link="alarm"), 404


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()[:LONGEST_CODE]


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Dashboard", "home.home", STAFF, order=0)])
