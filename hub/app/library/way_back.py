"""What the library adds to a hosted game's own pages: the way in, and the way back to the editor."""

from flask import Blueprint, Response, make_response, redirect, request

from hub.settings import Settings
from hub.web.context import part, signed_in, site
from hub.web.plugins import Plugin, Tab

PAGES = {"setup": "/setup", "nodes": "/nodes/setup"}

blueprint = Blueprint("library", __name__)


@blueprint.get("/to-dashboard/<path:token>")
def to_dashboard(token: str) -> Response:
    """Sign in as a sign-in link does, and go on to the dashboard or to one of `PAGES`."""
    auth = site().auth
    response = make_response(redirect(PAGES.get(request.args.get("then", ""), "/"), 303))
    auth.sign_in(auth.admit(token), response)
    return response


@blueprint.get("/to-editor")
def to_editor() -> Response:
    signed_in("gm")
    return make_response(redirect(f"/games/{part(Settings).game.parent.name}/", 303))


PLUGIN = Plugin(blueprint=blueprint, tabs=[Tab("Editor", "library.to_editor", order=95)])
