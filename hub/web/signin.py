"""Signing in and out."""

import re
from urllib.parse import unquote

from flask import Blueprint, Response, make_response, redirect, render_template, request

from hub.web.auth import COOKIE
from hub.web.context import site

# Only a scan is worth going back to, and nothing else can then lead off the hub.
_SCAN = re.compile(r"/c/[A-Za-z0-9]{1,20}")

blueprint = Blueprint("signin", __name__)


def sign_in_page(problem: str | None = None) -> str:
    return render_template(
        "signin.html", problem=problem, then=_then(request.values.get("then", request.path))
    )


@blueprint.get("/in")
def form() -> str:
    return sign_in_page()


@blueprint.post("/in")
def by_form() -> Response:
    token = request.form.get("token", "").strip()
    if re.match(r"https?://.*/in/", token):
        token = unquote(token.partition("/in/")[2])
    return _admit(token, _then(request.form.get("then", "")))


@blueprint.get("/in/<path:token>")
def by_link(token: str) -> Response:
    return _admit(token, "/")


@blueprint.post("/out")
def out() -> Response:
    response = make_response(redirect("/in", 303))
    response.delete_cookie(COOKIE)
    return response


def _admit(token: str, then: str) -> Response:
    auth = site().auth
    response = make_response(redirect(then, 303))
    auth.sign_in(auth.admit(token), response)
    return response


def _then(path: str) -> str:
    return path if _SCAN.fullmatch(path) else "/"
