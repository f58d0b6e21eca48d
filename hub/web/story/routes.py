"""The list of rounds, and each one's story and journal. A round's own game says who may read it."""

from collections.abc import Iterator
from typing import Any

from flask import Response, make_response, redirect, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from hub.rules.game import ONLY, Game
from hub.rules.spec import spec_of
from hub.rules.viewer import ForbiddenError
from hub.storage.rounds import Rounds
from hub.story.archive import Archive, Round
from hub.story.spreadsheet import journal_csv
from hub.story.teller import storyteller_of
from hub.web.context import own_part, part
from hub.web.page import Page, game_plugin, render, the_page
from hub.web.plugins import STAFF, blueprint_for
from hub.web.story.html_export import as_one_file
from props.errors import PfahlerError
from props.gamefile.fields import id_from

ROUND = "/rounds/<int(min=1, max=999999999):number>"
NOT_YET = "The story is told once the result is confirmed."

blueprint = blueprint_for(__name__)


def has_story(page: Page) -> bool:
    return page.game.phases[ONLY].confirmed and page.game.sees_all(page.viewer)


def has_rounds(page: Page) -> bool:
    return page.viewer.role == "gm" or (_is_shared(page.game) and len(part(Rounds).numbers()) > 1)


def has_story_or_rounds(page: Page) -> bool:
    return has_story(page) or has_rounds(page)


def invitation(page: Page) -> dict[str, Any] | None:
    return {} if has_story(page) else None


@blueprint.get("/story")
def latest() -> ResponseReturnValue:
    page = the_page()
    if not has_story(page):
        raise ForbiddenError(NOT_YET if page.backstage else _why_closed(page.game))
    return redirect(url_for(".story", number=part(Rounds).current()))


@blueprint.get("/rounds")
def rounds() -> str:
    page = the_page()
    open_rounds: list[Round] = []
    damaged: list[str] = []
    for number in reversed(part(Rounds).numbers()):
        try:
            found = _archive().round(number, page.game)
        except PfahlerError as error:
            damaged += error.problems if page.viewer.role == "gm" else ()
        else:
            open_rounds += [found] if found.is_open_to(page.viewer) else []
    told = [found.number for found in open_rounds if _can_tell(page, found)]
    return render("story/rounds.html", rounds=open_rounds, told=told, damaged=damaged)


@blueprint.get(ROUND)
def story(number: int) -> str:
    static = f"{game_plugin().blueprint.name}.static"
    return render("story/page.html", static=static, **_story(the_page(), number))


@blueprint.get(f"{ROUND}/story.html")
def saved_story(number: int) -> Response:
    context = _story(the_page(), number)
    return _download(make_response(as_one_file(context)), context["round"], "html")


@blueprint.get(f"{ROUND}/journal.csv")
def spreadsheet(number: int) -> Response:
    page = the_page()
    _check_open(page, number)
    found = _opened(page, _archive().round(number))

    stored = part(Rounds)

    def pieces() -> Iterator[str]:
        with stored.read(number) as journal:
            yield from journal_csv(journal, with_inputs=page.viewer.role in STAFF)

    return _download(Response(pieces(), mimetype="text/csv"), found, "csv")


def _story(page: Page, number: int) -> dict[str, Any]:
    if not _can_tell(page, _check_open(page, number)):
        raise ForbiddenError(NOT_YET)
    found, told = _archive().story(number)
    if not _can_tell(page, found):
        raise ForbiddenError(NOT_YET)
    teller, setup = storyteller_of(found.game), found.game.setup
    return {"round": found, "story": told, "setup": setup, "teller": teller, **teller.context(setup)}


def _is_shared(game: Game[Any]) -> bool:
    """Return whether the game has a story of its own, which players can expect to read."""
    return spec_of(game.file.rules).story is not None


def _why_closed(game: Game[Any]) -> str:
    return NOT_YET if _is_shared(game) else "Only the game master may read this round."


def _check_open(page: Page, number: int) -> Round:
    """Return the round, or refuse it without reading the round in play from the disk."""
    if number not in part(Rounds).numbers():
        raise NotFound(f"There is no round {number}.")
    return _opened(page, _archive().round(number, page.game))


def _opened(page: Page, found: Round) -> Round:
    if not found.is_open_to(page.viewer):
        raise ForbiddenError(_why_closed(found.game))
    return found


def _can_tell(page: Page, found: Round) -> bool:
    return found.has_story_for(page.viewer) and found.game.file.rules == page.game.file.rules


def _archive() -> Archive:
    return own_part(Archive, lambda: Archive(part(Rounds)))


def _download(response: Response, found: Round, suffix: str) -> Response:
    name = f"{id_from(found.game.setup.title) or 'pfahler'}-round-{found.number}.{suffix}"
    response.headers["Content-Disposition"] = f"attachment; filename={name}"
    return response
