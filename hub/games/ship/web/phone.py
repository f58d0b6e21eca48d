"""A passenger's pages. Staff get the same ones under /for/ID, to act for someone who has no phone."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from hub.games.ship.briefings import PASSENGER
from hub.games.ship.character import AUDIENCES, LONGEST_PROSE
from hub.games.ship.rules import views
from hub.games.ship.web.casting import listed
from hub.games.ship.web.desk import PASSENGERS_ON_A_PAGE, by_name
from hub.games.ship.web.frame import blueprint, draw, ship_of
from hub.games.ship.web.paging import is_sought, paged, skipped
from hub.games.ship.web.passenger import Passenger, is_receipt, threads
from hub.rules.viewer import Viewer
from hub.web.page import the_page
from props.briefings import safety_lines
from props.errors import quoted

LETTERS_ON_A_PAGE = 30

Route = TypeVar("Route", bound=Callable[..., ResponseReturnValue])


def for_both(path: str) -> Callable[[Route], Route]:
    """Serve a page to its passenger at `path`, and to staff under /for/ID."""
    return lambda route: blueprint.get(path)(blueprint.get(f"/for/<player>{path}")(route))


def passenger(player: str | None) -> Passenger:
    """Return the player who is asking or, if one is named, the one whom staff act for."""
    if player is None:
        page = the_page("player")
        return Passenger(page.game.view(page.viewer) if page.view.get("abridged") else page.view)
    game = ship_of(the_page("gm"))
    listed(game, player)
    return Passenger(game.view(Viewer("player", player)))


def _draw(template: str, me: Passenger, **context: Any) -> str:
    is_staff = the_page().viewer.role == "gm"

    def here(name: str, **values: Any) -> str:
        return url_for(f"ship.{name}", player=me.id if is_staff else None, **values)

    return draw(template, me=me, here=here, is_staff=is_staff, is_receipt=is_receipt, **context)


@blueprint.get("/for/<player>")
def ticket(player: str | None = None) -> str:
    me = passenger(player)
    safety = [(label, line) for label, line in safety_lines(the_page().game.setup.safety) if line]
    return _draw("ticket.html", me, briefing=PASSENGER, safety_lines=safety)


@for_both("/sheet")
def character(player: str | None = None) -> str:
    me, game = passenger(player), ship_of(the_page())
    whole = (
        {"listed": listed(game, player), "audiences": AUDIENCES, "longest_prose": LONGEST_PROSE}
        if player
        else {}
    )
    return _draw("character.html", me, visibility=game.setup.visibility, **whole)


@for_both("/items")
def envelopes(player: str | None = None) -> str:
    return _draw("envelopes.html", passenger(player))


@for_both("/mail")
def mail(player: str | None = None) -> str:
    me, skip = passenger(player), skipped()
    game = ship_of(the_page())
    letters = views.own_letters(game, me.id, LETTERS_ON_A_PAGE, skip)
    has_older = views.own_letters(game, me.id, 1, skip + LETTERS_ON_A_PAGE)
    older = skip + LETTERS_ON_A_PAGE if has_older else None
    return _draw("mail.html", me, threads=threads(letters), skip=skip, older=older)


@for_both("/deck")
def deck(player: str | None = None) -> str:
    me = passenger(player)
    found = [
        (key, other)
        for key, other in me.others.items()
        if is_sought(other.get(field) for field in ("name", "played_by", "faction"))
    ]
    return _draw("deck.html", me, listed=paged(found, size=PASSENGERS_ON_A_PAGE))


@for_both("/deck/<other>")
def meet(other: str, player: str | None = None) -> str:
    me = passenger(player)
    if other not in me.others:
        raise NotFound(f"There is no other passenger {quoted(other)}.")
    return _draw("meet.html", me, other=other)


@for_both("/central")
def central(player: str | None = None) -> str:
    return _draw("central.html", passenger(player))


@for_both("/fight")
def fight(player: str | None = None) -> str:
    return _draw("fight.html", passenger(player))


def scanned_card(item: str, code: str) -> str:
    """Render the page of an item card's code. Whoever holds an unfound card can read its front."""
    page = the_page("gm", "player")
    game = ship_of(page)
    card = game.items.get(item)
    if page.viewer.player:
        lying = card.name if card and card.at else None
        return _draw("scanned.html", passenger(None), item=item, lying=lying, code=code)
    if card is None:
        raise NotFound("That item is out of the game.")
    if card.owner not in game.setup.players:
        return draw("unheld.html", item=item, card=card, roster=by_name(game))
    return _draw("scanned.html", passenger(card.owner), item=item)
