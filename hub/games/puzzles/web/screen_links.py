"""Ways to get the room's screen on to a TV, which can neither scan a code nor take a long link."""

import hashlib
import hmac

from flask import Response, g, make_response, redirect, request
from werkzeug.exceptions import Unauthorized

from hub.addresses import Addresses
from hub.games.puzzles.web.routes import blueprint, game_of
from hub.games.puzzles.web.team_pages import screen
from hub.rules.viewer import SCREEN, Viewer
from hub.web.auth import WRONG_TOKENS, Account
from hub.web.context import own_part, part, site
from hub.web.guards import Limit
from hub.web.page import Page, render, the_page

DIGITS = 6


class WrongNumbers(Limit):
    """Counts the wrong screen numbers from each address."""

    def __init__(self) -> None:
        super().__init__(WRONG_TOKENS, "Too many wrong numbers.")


def screen_number() -> str:
    """Return the number that signs a TV in as the screen. It changes when the screen's link is revoked."""
    signature = site().auth.signature("screen-number", part(Addresses).token(SCREEN))
    return f"{int.from_bytes(hashlib.sha256(signature.encode()).digest()) % 10**DIGITS:0{DIGITS}}"


@blueprint.get("/puzzles/links")
def links() -> str:
    """Return the dialog with the sign-ins of the room's screen and the team's phones."""
    room, addresses = game_of(the_page("gm")).setup, part(Addresses)
    return render(
        "puzzles/links.html",
        url=addresses.url,
        short=f"{addresses.url}/tv/{screen_number()}",
        screen=addresses.link(SCREEN),
        phone=addresses.link(Viewer("player", next(iter(room.players)))),
    )


@blueprint.get("/tv/<number>")
def sign_in_by_number(number: str) -> Response:
    """Sign in as the screen. A short number could be guessed, so guessing shuts out the right one too."""
    wrong, address = own_part(WrongNumbers, WrongNumbers), str(request.remote_addr)
    wrong.check(address)
    if not hmac.compare_digest(number.encode(), screen_number().encode()):
        wrong.count(address)
        raise Unauthorized("That number is wrong. The game master has it, under “Screen and phones”.")
    response = make_response(redirect("/", 303))
    site().auth.sign_in(Account(SCREEN), response)
    return response


@blueprint.get("/puzzles/screen")
def screen_beside_the_dashboard() -> str:
    """Return the room's screen for a TV on the game master's own computer.

    It is drawn from the screen's view.
    """
    g.page = page = Page(SCREEN, the_page("gm").game)
    return screen(page)
