"""Signing in and out."""

from flask import Blueprint, Response, make_response, redirect

from hub.web.context import site
from hub.web.doorman import COOKIE

blueprint = Blueprint("signin", __name__)


@blueprint.get("/in/<path:token>")
def by_link(token: str) -> Response:
    doorman = site().doorman
    response = make_response(redirect("/", 303))
    doorman.sign_in(doorman.admit(token), response)
    return response


@blueprint.post("/out")
def out() -> Response:
    response = make_response(redirect("/", 303))
    response.delete_cookie(COOKIE)
    return response
