"""Reading the import form from a request."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from flask import request

from hub.roster import LARGEST_ROSTER, Choices, Preview
from hub.roster.preview import preview
from hub.web.guards import LARGEST_REQUEST
from props.errors import InvalidInputError, quoted
from props.gamefile import GameFile

LARGEST_FORM = LARGEST_ROSTER + LARGEST_REQUEST

Route = TypeVar("Route", bound=Callable[..., Any])


def takes_a_sheet(route: Route) -> Route:
    """Let a route be sent the form, which may be larger than other requests."""
    vars(route)["largest_request"] = LARGEST_FORM
    return route


def previewed(game: GameFile) -> Preview:
    """Preview the request's file (`roster`), or else its pasted `rows`, with the choices in its form."""
    request.max_form_memory_size = LARGEST_FORM
    form, file = request.form, request.files.get("roster")
    choices = Choices(
        section=form.get("section") or request.args.get("section"),
        guess_section=True,
        uid_format=form.get("uid_format") or "auto",
        encoding=form.get("encoding") or None,
        sheet=form.get("sheet") or None,
        header=next(iter(_lines("header")), None),
        columns={key.removeprefix("column."): use for key, use in form.items() if key.startswith("column.")},
        skip=set(_lines("skip")),
        replace=form.get("replace") == "true",
        add_only=form.get("add_only") == "true",
    )
    if file is not None and (file.filename or not form.get("rows")):
        return preview(file.read(), file.filename or "The roster", game, choices)
    if not form.get("rows"):
        raise InvalidInputError("Choose a file (CSV, xlsx or ods), or paste some rows.")
    return preview(form["rows"], "The pasted rows", game, choices)


def _lines(field: str) -> list[int]:
    text = request.form.get(field, "")
    if not re.fullmatch(r"([0-9]{1,7}( |$))*", text):
        raise InvalidInputError(f"{field}: {quoted(text)} is not a line's number. Write one such as 3.")
    return [int(word) for word in text.split()]
