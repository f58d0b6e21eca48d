"""Errors as responses: JSON with `error` and `message`."""

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from hub.rules.viewer import Forbidden
from props.errors import Trouble, Unreadable


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(Forbidden, lambda error: _answer(403, "forbidden", str(error)))
    app.register_error_handler(Unreadable, lambda error: _answer(400, "unreadable", str(error)))
    app.register_error_handler(Trouble, lambda error: _answer(503, "unavailable", str(error)))


def _from_http(error: HTTPException) -> Response:
    response = _answer(error.code or 500, error.name.lower().replace(" ", "_"), str(error.description))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _answer(status: int, code: str, message: str) -> Response:
    response = jsonify(error=code, message=message)
    response.status_code = status
    return response
