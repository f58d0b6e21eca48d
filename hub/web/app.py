"""The Flask app. Making it starts no thread and opens no connection."""

import mimetypes
from collections.abc import Sequence

from flask import Flask, Response, g, request

from hub.addresses import Addresses
from hub.parts import Parts
from hub.referee.live import Referee
from hub.rules.spec import spec_of
from hub.storage.secret_store import SecretStore
from hub.web import api, enrolling, evening, feed, health, home, people, plain_pages, preparing, signin, staff
from hub.web.acting import ACTIONS_A_MINUTE
from hub.web.auth import Auth
from hub.web.context import Site, part, signed_in, site
from hub.web.dating import Contacts
from hub.web.errors import handle_errors
from hub.web.guards import LARGEST_REQUEST, Limit, add_headers, check_request
from hub.web.markup import teach_templates
from hub.web.plugins import Plugin, shared_plugins
from hub.web.presses import one_at_a_time
from hub.web.refetches import taking_turns
from hub.web.staleness import check_round
from hub.web.streams import Streams

SHARED = [module.PLUGIN for module in (home, feed, health, people, preparing, enrolling, staff, evening)]
# Python takes these from the Windows registry, which may hold a type that browsers refuse.
FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


def create_app(parts: Parts, streams: Streams, extra: Sequence[Plugin] = ()) -> Flask:
    for suffix, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    referee = parts[Referee]
    app = Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.extensions["pfahler"] = Site(
        parts,
        Auth(referee, parts[SecretStore], parts[Addresses]),
        streams,
        Limit(ACTIONS_A_MINUTE, "Too many actions."),
        Contacts(referee),
    )
    app.before_request(check_request)
    app.before_request(_guard_api)
    app.before_request(_guard_round)
    app.after_request(_note_contact)
    app.after_request(add_headers)
    app.wsgi_app = taking_turns(one_at_a_time(app.wsgi_app))  # type: ignore[method-assign,assignment]
    handle_errors(app)
    teach_templates(app)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(signin.blueprint)
    own = spec_of(referee.snapshot().file.rules).part("web") or plain_pages.PLUGIN
    plugins = app.extensions["pfahler.plugins"] = [*SHARED, *shared_plugins(), *extra, own]
    for plugin in plugins:
        app.register_blueprint(plugin.blueprint)
    return app


def _guard_api() -> None:
    if request.path.startswith("/api/"):
        signed_in()


def _guard_round() -> None:
    # An action is checked as it is decided, since a call for help counts in any round.
    if request.method == "POST" and request.endpoint != "api.actions":
        check_round(part(Referee).round)


def _note_contact(response: Response) -> Response:
    if g.get("account") and "is_contact_noted" not in g:
        site().contacts.note(g.account.viewer)
    return response
