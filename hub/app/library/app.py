"""The library's Flask app, with the editor in it. Making it starts no thread and opens no connection."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge, ServiceUnavailable

from hub.app.library import pages
from hub.app.library.games import NoSuchGameError
from hub.app.library.network import LARGEST_BODY
from hub.app.library.pages import LibrarySite, site
from hub.app.library.transfer import LARGEST_UPLOAD
from hub.web import roster
from hub.web.editor import routes
from hub.web.editor.folder import ConflictError, GameFolder
from hub.web.editor.jobs import Jobs
from hub.web.guards import LARGEST_REQUEST, add_headers, is_cross_site
from hub.web.markup import teach_templates
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import LARGEST_FILE
from props.gamefile.registry import BrokenGameError

STATUSES: dict[type[PfahlerError], tuple[int, str]] = {
    InvalidInputError: (400, "unreadable"),
    NoSuchGameError: (404, "not_found"),
    ConflictError: (409, "conflict"),
}


def create_library_app(parts: LibrarySite, jobs: Jobs) -> Flask:
    """Return the app, with the editor and each installed game's part of it."""
    app = Flask("hub.web")
    # A pasted roster or a game file's text comes as one field.
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_BODY, MAX_FORM_MEMORY_SIZE=4 * LARGEST_FILE)
    app.extensions["pfahler.library"] = parts
    app.extensions["pfahler.editor"] = routes.EditorSite(_folder, parts.steps.of, parts.steps.actions, jobs)
    app.before_request(_guard)
    app.after_request(add_headers)
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(PfahlerError, _from_own)
    app.register_error_handler(OSError, _from_disk)
    teach_templates(app)
    app.jinja_env.globals.update(hosting=parts.hosting, network=parts.hosting.network)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(roster.blueprint)
    for rules, spec in parts.library.specs.items():
        try:
            editor = spec.part("editor")
        except BrokenGameError:
            continue  # Opening one of its games says why.
        if editor and editor.blueprint:
            app.register_blueprint(editor.blueprint, url_prefix=f"/library/{rules}")
    return app


def _folder(game_id: str) -> GameFolder:
    game = site().library.find(game_id)
    site().hosting.take_in_changes(game)
    return game


def _guard() -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS") and is_cross_site():
        raise Forbidden("That came from another site. Use Pfahler’s own pages.")
    if request.endpoint is None and not request.path.startswith(("/games", "/library", "/static")):
        # A phone keeps what it could not send, and tries again after a 503.
        raise ServiceUnavailable("No game is running just now. Try again when the game master says so.")
    is_public = request.endpoint in pages.PUBLIC or str(request.endpoint).rpartition(".")[2] == "static"
    if not is_public:
        site().auth.check()
    largest = (
        LARGEST_REQUEST
        if is_public
        else LARGEST_BODY
        if request.mimetype == "multipart/form-data"
        else 8 * LARGEST_FILE
    )
    if (request.content_length or 0) > largest:
        raise RequestEntityTooLarge(
            f"That is too large. A file can have {LARGEST_UPLOAD // 10**6} MB at most."
        )


def _from_http(error: HTTPException) -> Response:
    response = _answer(error.code or 500, error.name.lower().replace(" ", "_"), str(error.description))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _from_own(error: PfahlerError) -> Response:
    status = next(
        (status for kind, status in STATUSES.items() if isinstance(error, kind)), (503, "unavailable")
    )
    return _answer(*status, str(error))


def _from_disk(error: OSError) -> Response:
    place = f"{error.filename}: " if error.filename else ""
    return _answer(
        503, "unavailable", f"{place}{error.strerror or error}. Check the folder, its rights and the disk."
    )


def _answer(status: int, code: str, message: str) -> Response:
    if request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json":
        return make_response(jsonify(error=code, message=message), status)
    template = "library/sign_in.html" if status == 401 else "library/error.html"
    return make_response(render_template(template, message=message), status)
