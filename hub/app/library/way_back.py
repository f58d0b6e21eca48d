"""What the library adds to a hosted game's own pages: the way in, and the way back to the editor."""

from flask import Blueprint, Response, make_response, redirect, request

from hub.app.library.auth import LibraryAuth
from hub.settings import Settings
from hub.web.context import part, signed_in, site
from hub.web.plugins import Plugin, Tab

PAGES = {"setup": "/setup", "nodes": "/nodes/setup"}


def plugin(library_auth: LibraryAuth) -> Plugin:
    """Return the routes and the Editor tab for a hosted game's hub."""
    blueprint = Blueprint("library", __name__)
    blueprint.add_url_rule("/to-dashboard/<path:token>", view_func=to_dashboard)
    blueprint.add_url_rule("/to-editor", view_func=to_editor)

    @blueprint.after_app_request
    def sign_in_to_both(response: Response) -> Response:
        """Sign in to the library too, when the hub has just accepted PFAHLER_TOKEN's link."""
        if response.status_code == 303 and library_auth.is_token((request.view_args or {}).get("token", "")):
            library_auth.sign_in(response)
        return response

    return Plugin(blueprint=blueprint, tabs=[Tab("Editor", "library.to_editor", order=95)])


def to_dashboard(token: str) -> Response:
    """Sign in as a sign-in link does, and go on to the dashboard or to one of `PAGES`."""
    auth = site().auth
    response = make_response(redirect(PAGES.get(request.args.get("then", ""), "/"), 303))
    auth.sign_in(auth.admit(token), response)
    return response


def to_editor() -> Response:
    """Send the game master to this game's overview in the editor."""
    signed_in("gm")
    return make_response(redirect(f"/games/{part(Settings).game.parent.name}/", 303))
