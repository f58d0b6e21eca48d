"""Ship's pages: a passenger's phone, the desk at Central, and the public screen."""

from flask.typing import ResponseReturnValue

from hub.games.ship.web import casting, desk, keepsakes, phone, post_room
from hub.games.ship.web.frame import blueprint, draw, ship_of
from hub.web.home import unknown_code
from hub.web.page import Page
from hub.web.plugins import GamePlugin, Panel, Tab

__all__ = ["PLUGIN", "casting", "keepsakes"]  # Importing a module adds its routes.


def _home(page: Page) -> ResponseReturnValue:
    if page.viewer.role == "gm":
        return desk.desk(page)
    return phone.ticket() if page.viewer.player else draw("screen.html")


def _scan(page: Page, thing: str, code: str) -> ResponseReturnValue:
    section, _, thing_id = thing.partition("/")
    game = ship_of(page)
    if page.viewer.role == "host":
        return draw("screen.html")
    if section == "players" and thing_id in game.setup.players:
        if page.viewer.role == "gm":
            return phone.ticket(thing_id)
        return phone.ticket() if thing_id == page.viewer.player else phone.meet(thing_id)
    if section == "items" and (thing_id in game.setup.items or thing_id in game.items):
        return phone.scanned_card(thing_id, code)
    return unknown_code(code)


def _unread(page: Page) -> int:
    return int(page.view["players"][page.viewer.player]["unread"])


PLUGIN = GamePlugin(
    blueprint=blueprint,
    home=_home,
    scan=_scan,
    assets=["frame.css", "paper.css", "desk.css", "ship.js"],
    tabs=[
        Tab("Ticket", "home.home", ("player",), order=0),
        Tab("Sheet", "ship.character", ("player",), order=1),
        Tab("Items", "ship.envelopes", ("player",), order=1),
        Tab("Mail", "ship.mail", ("player",), order=2, count=_unread),
        Tab("Deck", "ship.deck", ("player",), order=3),
        Tab("Central", "ship.central", ("player",), order=4),
        Tab("Plots", "ship.plots", order=1, count=post_room.unanswered),
        Tab("Money", "ship.money", order=1),
        Tab("Safe", "ship.safe", order=1),
        Tab("Mail file", "ship.mail_file", order=2),
        Tab("Combat", "ship.combat", order=3, count=lambda page: len(page.view["fights"])),
        Tab("Hours", "ship.hours", order=4),
    ],
    panels=[Panel("players", "ship/join.html")],
)
