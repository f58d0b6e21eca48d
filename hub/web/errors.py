"""Errors as responses: JSON with `error` and `message` for programs, and a page for people."""

from contextlib import suppress

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from hub.rules.actions import FieldError
from hub.rules.viewer import ForbiddenError
from hub.web.context import signed_in
from hub.web.page import render
from hub.web.signin import sign_in_page
from hub.web.staleness import StalePressError
from props.errors import InvalidInputError, PfahlerError

HEADINGS = {403: "That is not for you", 404: "There is no such page", 429: "Too many tries"}
# In place of the web server's own wording.
PLAIN = {
    404: "Nothing is at this address. Go back to the game.",
    405: "This address is no page. Go back to the game.",
    500: "The hub has made a mistake. Look whether it counted, and try again. The hub's log says more.",
}


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(ForbiddenError, lambda error: _answer(403, "forbidden", str(error)))
    app.register_error_handler(InvalidInputError, lambda error: _answer(400, "unreadable", str(error)))
    app.register_error_handler(FieldError, _from_fields)
    app.register_error_handler(StalePressError, lambda error: _answer(409, "stale", str(error)))
    app.register_error_handler(PfahlerError, lambda error: _answer(503, "unavailable", str(error)))


def _from_fields(error: FieldError) -> Response:
    return _answer(400, "unreadable", str(error), advice=[advice._asdict() for advice in error.advice])


def _from_http(error: HTTPException) -> Response:
    status, message = error.code or 500, str(error.description)
    if error.description == type(error).description:
        message = PLAIN.get(status, "The hub cannot do that. Go back to the game, and try again.")
    response = _answer(status, error.name.lower().replace(" ", "_"), message)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _answer(status: int, code: str, message: str, **more: object) -> Response:
    is_for_program = request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"
    body = jsonify(error=code, message=message, **more) if is_for_program else _page(status, message)
    return make_response(body, status)


def _signs_in() -> bool:
    """Return whether the request is signed in, when no route has checked that, as on a path that has none."""
    with suppress(HTTPException):
        return "account" not in g and bool(signed_in())
    return False


def _page(status: int, message: str) -> str:
    if status == 401:
        return sign_in_page(message if request.blueprint == "signin" else None)
    facts = {"heading": HEADINGS.get(status, "That did not work"), "message": message}
    # A player keeps the help button, even here. But what has just failed may be the making of a page.
    if status < 500 and (g.get("account") or _signs_in()):
        return render("error.html", link="alarm", **facts)
    return render_template("error.html", **facts)
