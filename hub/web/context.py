"""What a route reaches for: the hub, and who is asking."""

from typing import NamedTuple

from flask import current_app, g
from werkzeug.exceptions import Unauthorized

from hub.context import Hub
from hub.rules.viewer import ForbiddenError, Viewer
from hub.web.auth import Auth
from hub.web.guards import Limit
from hub.web.streams import Streams


class Site(NamedTuple):
    hub: Hub
    auth: Auth
    streams: Streams
    actions: Limit


def site() -> Site:
    found: Site = current_app.extensions["pfahler"]
    return found


def the_hub() -> Hub:
    return site().hub


def signed_in(*roles: str) -> Viewer:
    """The viewer, who must be signed in and, if any are given, have one of these roles."""
    if "viewer" not in g:
        g.viewer = site().auth.viewer()
    viewer: Viewer | None = g.viewer
    if viewer is None:
        raise Unauthorized("Sign in first: open your link, or send Authorization: Bearer TOKEN.")
    if roles and viewer.role not in roles:
        raise ForbiddenError("That is not for your role.")
    return viewer
