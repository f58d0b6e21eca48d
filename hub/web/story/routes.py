"""Each round is opened to a viewer by its own game, as that ended."""

from collections.abc import Iterator
from typing import Any

from flask import Response, make_response, redirect, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from hub.games.psychostalker.web.plan import plan_of
from hub.rules.game import ONLY
from hub.rules.viewer import ForbiddenError
from hub.story.archive import Archive, Round, is_told
from hub.story.spreadsheet import journal_csv
from hub.web.page import Page, render, the_page
from hub.web.plugins import STAFF, blueprint_for
from hub.web.story.html_export import keepsake
from props.errors import PfahlerError
from props.gamefile.fields import id_from

ROUND = "/rounds/<int(min=1, max=999999999):number>"
NOT_YET = "The story is told once the result is confirmed."

blueprint = blueprint_for(__name__)


def has_story(page: Page) -> bool:
    return page.game.phases[ONLY].confirmed and is_told(page.game)


def has_rounds(page: Page) -> bool:
    return page.viewer.role == "gm" or (is_told(page.game) and len(page.hub.rounds.numbers()) > 1)


def has_story_or_rounds(page: Page) -> bool:
    return has_story(page) or has_rounds(page)


def invitation(page: Page) -> dict[str, Any] | None:
    return {} if has_story(page) else None


@blueprint.get("/story")
def latest() -> ResponseReturnValue:
    page = the_page()
    if not has_story(page):
        raise ForbiddenError(NOT_YET if is_told(page.game) else "This game has no story.")
    return redirect(url_for(".story", number=page.hub.rounds.current()))


@blueprint.get("/rounds")
def rounds() -> str:
    page = the_page()
    shelf: list[Round] = []
    damaged: list[str] = []
    for number in reversed(page.hub.rounds.numbers()):
        try:
            found = _shelf(page).round(number, page.game)
        except PfahlerError as trouble:
            damaged += trouble.problems if page.viewer.role == "gm" else ()
        else:
            shelf += [found] if found.is_open_to(page.viewer) else []
    told = [found.number for found in shelf if _can_tell(page, found)]
    return render("story/rounds.html", rounds=shelf, told=told, damaged=damaged)


@blueprint.get(ROUND)
def story(number: int) -> str:
    return render("story/page.html", **_story(the_page(), number))


@blueprint.get(f"{ROUND}/story.html")
def saved_story(number: int) -> Response:
    context = _story(the_page(), number)
    return _download(make_response(keepsake(context)), context["round"], "html")


@blueprint.get(f"{ROUND}/journal.csv")
def spreadsheet(number: int) -> Response:
    page = the_page()
    _check_open(page, number)
    found = _opened(page, _shelf(page).round(number))

    def pieces() -> Iterator[str]:
        with page.hub.rounds.read(number) as journal:
            yield from journal_csv(journal, with_inputs=page.viewer.role in STAFF)

    return _download(Response(pieces(), mimetype="text/csv"), found, "csv")


def _story(page: Page, number: int) -> dict[str, Any]:
    if not _can_tell(page, glimpse := _check_open(page, number)):
        raise ForbiddenError(NOT_YET if is_told(glimpse.game) else "This game has no story.")
    found, told = _shelf(page).story(number)
    if not _can_tell(page, found):
        raise ForbiddenError(NOT_YET)
    return {"round": found, "story": told, "setup": found.game.setup, "plan": plan_of(found.game.setup)}


def _check_open(page: Page, number: int) -> Round:
    """A quick refusal, for which the round in play need not be read from the disk."""
    if number not in page.hub.rounds.numbers():
        raise NotFound(f"There is no round {number}.")
    return _opened(page, _shelf(page).round(number, page.game))


def _opened(page: Page, found: Round) -> Round:
    if not found.is_open_to(page.viewer):
        raise ForbiddenError(NOT_YET if is_told(found.game) else "Only the game master may read this round.")
    return found


def _can_tell(page: Page, found: Round) -> bool:
    return found.has_story_for(page.viewer) and found.game.file.rules == page.game.file.rules


def _shelf(page: Page) -> Archive:
    shelf: Archive = page.hub.extras.setdefault("shelf", Archive(page.hub.rounds))
    return shelf


def _download(response: Response, found: Round, suffix: str) -> Response:
    name = f"{id_from(found.game.setup.title) or 'pfahler'}-round-{found.number}.{suffix}"
    response.headers["Content-Disposition"] = f"attachment; filename={name}"
    return response
