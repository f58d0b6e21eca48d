"""The Flask app. Making it starts no thread and opens no connection."""

from collections.abc import Sequence

from flask import Flask, request

from hub.context import Hub
from hub.rules.spec import spec_of
from hub.web import api, evening, feed, health, home, people, plain_pages, preparing, signin
from hub.web.acting import ACTIONS_A_MINUTE
from hub.web.auth import Auth
from hub.web.context import Site, signed_in
from hub.web.errors import handle_errors
from hub.web.guards import LARGEST_REQUEST, Limit, add_headers, check_request
from hub.web.markup import teach_templates
from hub.web.plugins import Plugin, shared_plugins
from hub.web.streams import Streams

SHARED = (home.PLUGIN, feed.PLUGIN, health.PLUGIN, people.PLUGIN, preparing.PLUGIN, evening.PLUGIN)


def create_app(hub: Hub, streams: Streams, extra: Sequence[Plugin] = ()) -> Flask:
    app = Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.extensions["pfahler"] = Site(hub, Auth(hub), streams, Limit(ACTIONS_A_MINUTE, "Too many actions."))
    app.before_request(check_request)
    app.before_request(_guard_api)
    app.after_request(add_headers)
    handle_errors(app)
    teach_templates(app)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(signin.blueprint)
    own = spec_of(hub.referee.snapshot().file.rules).part("web") or plain_pages.PLUGIN
    plugins = app.extensions["pfahler.plugins"] = [*SHARED, *shared_plugins(), *extra, own]
    for plugin in plugins:
        app.register_blueprint(plugin.blueprint)
    return app


def _guard_api() -> None:
    if request.path.startswith("/api/"):
        signed_in()
