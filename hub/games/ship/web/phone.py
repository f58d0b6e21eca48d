"""A passenger's pages. Staff get the same ones under /for/ID, to act for someone who has no phone."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import url_for
from werkzeug.exceptions import NotFound

from hub.games.ship.rules import views
from hub.games.ship.web.frame import blueprint, draw, ship_of, skipped
from hub.games.ship.web.passenger import Passenger, is_receipt, threads
from hub.rules.viewer import Viewer
from hub.web.page import the_page
from props.briefings import briefing, safety_lines
from props.errors import quoted

LETTERS_ON_A_PAGE = 30

Route = TypeVar("Route", bound=Callable[..., str])


def for_both(path: str) -> Callable[[Route], Route]:
    return lambda route: blueprint.get(path)(blueprint.get(f"/for/<player>{path}")(route))


def _passenger(player: str | None) -> Passenger:
    if player is None:
        return Passenger(the_page("player").view)
    game = ship_of(the_page("gm"))
    if player not in game.setup.players:
        raise NotFound(f"There is no passenger {quoted(player)}.")
    return Passenger(game.view(Viewer("player", player)))


def _draw(template: str, me: Passenger, **context: Any) -> str:
    is_staff = the_page().viewer.role == "gm"

    def here(name: str, **values: Any) -> str:
        return url_for(f"ship.{name}", player=me.id if is_staff else None, **values)

    return draw(template, me=me, here=here, is_staff=is_staff, is_receipt=is_receipt, **context)


@blueprint.get("/for/<player>")
def ticket(player: str | None = None) -> str:
    me = _passenger(player)
    safety = [(label, line) for label, line in safety_lines(the_page().game.setup.safety) if line]
    return _draw("ticket.html", me, briefing=briefing("passenger"), safety_lines=safety)


@for_both("/items")
def envelopes(player: str | None = None) -> str:
    return _draw("envelopes.html", _passenger(player))


@for_both("/mail")
def mail(player: str | None = None) -> str:
    me, skip = _passenger(player), skipped()
    game = ship_of(the_page())
    letters = views.own_letters(game, me.id, LETTERS_ON_A_PAGE, skip)
    has_older = views.own_letters(game, me.id, 1, skip + LETTERS_ON_A_PAGE)
    older = skip + LETTERS_ON_A_PAGE if has_older else None
    return _draw("mail.html", me, threads=threads(letters), skip=skip, older=older)


@for_both("/deck")
def deck(player: str | None = None) -> str:
    return _draw("deck.html", _passenger(player))


@for_both("/deck/<other>")
def meet(other: str, player: str | None = None) -> str:
    me = _passenger(player)
    if other not in me.others:
        raise NotFound(f"There is no other passenger {quoted(other)}.")
    return _draw("meet.html", me, other=other)


@for_both("/central")
def central(player: str | None = None) -> str:
    return _draw("central.html", _passenger(player))


@for_both("/fight")
def fight(player: str | None = None) -> str:
    return _draw("fight.html", _passenger(player))


def scanned_card(item: str) -> str:
    page = the_page("gm", "player")
    game = ship_of(page)
    if page.viewer.player:
        return _draw("scanned.html", _passenger(None), item=item)
    if item not in game.items or game.items[item].owner not in game.setup.players:
        raise NotFound("That item is out of the game, or its owner is.")
    return _draw("scanned.html", _passenger(game.items[item].owner), item=item)
