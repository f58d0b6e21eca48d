"""What a route asks for: a part of the hub, by its type, and who is signed in."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from flask import current_app, g
from werkzeug.exceptions import Unauthorized

from hub.parts import Parts
from hub.rules.viewer import ForbiddenError, Viewer
from hub.web.auth import Account, Auth
from hub.web.dating import Contacts
from hub.web.guards import Limit
from hub.web.streams import Streams

Part = TypeVar("Part")


class Site(NamedTuple):
    parts: Parts
    auth: Auth
    streams: Streams
    actions: Limit
    contacts: Contacts


def site() -> Site:
    found: Site = current_app.extensions["pfahler"]
    return found


def part(kind: type[Part]) -> Part:
    """Return the hub's part of this type, such as `part(Referee)`. Raises LookupError if it has none."""
    return site().parts[kind]


def part_or_none(kind: type[Part]) -> Part | None:
    """Return a part that not every hub has, such as the demo's `Director`."""
    return site().parts.find(kind)


def own_part(kind: type[Part], make: Callable[[], Part]) -> Part:
    """Return a part that belongs to one plug-in. It is made when first asked for, and kept with the hub."""
    found = part_or_none(kind)
    return site().parts.add(make()) if found is None else found


def account() -> Account:
    """Return the owner of the link that this request is signed in with. Raises Unauthorized."""
    if "account" not in g:
        g.account = site().auth.identify()
    found: Account | None = g.account
    if found is None:
        raise Unauthorized("Sign in first: open your link, or send Authorization: Bearer TOKEN.")
    return found


def signed_in(*roles: str) -> Viewer:
    """Return the viewer. Raises Unauthorized, or ForbiddenError if roles are given and theirs is not one."""
    viewer = account().viewer
    if roles and viewer.role not in roles:
        raise ForbiddenError("That is not for your role.")
    return viewer
