"""The pages of the staff at Central."""

from io import BytesIO
from typing import Any

from flask import Response, request, send_file, url_for
from werkzeug.exceptions import NotFound

from hub.games.ship.rules import views
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.ids import number
from hub.games.ship.web.frame import blueprint, draw, ship_of, skipped
from hub.games.ship.web.passenger import weapons_of
from hub.web.acting import act, body
from hub.web.page import Page, the_page
from props.gamefile.fields import free_id, id_from

ON_A_PAGE = 50
ROUNDS_SHOWN = 6


def desk(page: Page) -> str:
    stations = list(page.game.setup.nodes)
    wanted = (request.args.get("station"), "central", *stations)
    station = next((node for node in wanted if node in stations), None)
    visit = page.view["visits"].get(station)
    return draw(
        "desk.html",
        stations=stations,
        station=station,
        visit=visit if visit and visit["player"] in page.view["players"] else None,
        roster=_roster(page),
    )


def _roster(page: Page) -> dict[str, Any]:
    return dict(sorted(page.view["players"].items(), key=lambda pair: pair[1]["name"].casefold()))


@blueprint.get("/safe")
def safe() -> str:
    page, skip = the_page("gm"), skipped()
    game = ship_of(page)
    ledger = sorted(
        page.view["ledger"].items(), key=lambda row: (row[1]["withdrawn_by"] is not None, -number(row[0]))
    )
    return draw(
        "safe.html",
        ledger=ledger[skip : skip + ON_A_PAGE],
        older=skip + ON_A_PAGE if len(ledger) > skip + ON_A_PAGE else None,
        unclaimed=[item for item in sorted(game.items) if _nobody_can_claim(game, item)],
        roster=_roster(page),
    )


def _nobody_can_claim(game: Ship, item_id: str) -> bool:
    item = game.items[item_id]
    if item.within == "safe":
        return item.receipt not in game.items
    return item.owner not in game.setup.players and item.within not in game.items


@blueprint.get("/mail-file")
def mail_file() -> str:
    page, skip = the_page("gm"), skipped()
    game = ship_of(page)
    who, words = request.args.get("who"), request.args.get("words", "").strip().casefold()
    found = [
        letter_id
        for letter_id, letter in game.letters.items()
        if (not who or who in (letter.writer, letter.reader))
        and ("reported" not in request.args or letter_id in game.reports)
        and (not words or words == letter_id or words in letter.text.casefold())
    ]
    shown = sorted(found, key=number, reverse=True)[skip : skip + ON_A_PAGE]
    filters = {name: request.args[name] for name in ("who", "words", "reported") if name in request.args}
    older: dict[str, Any] = filters | {"skip": skip + ON_A_PAGE}
    return draw(
        "mail_file.html",
        letters={letter: views.filed_letter(game, letter) for letter in shown},
        found=len(found),
        older=url_for("ship.mail_file", **older) if len(found) > older["skip"] else None,
        roster=_roster(page),
    )


@blueprint.get("/combat")
def combat() -> str:
    page = the_page("gm")
    game, roster = ship_of(page), _roster(page)
    chosen = [player for player in roster if player in request.args.getlist("fighter")]
    newest = range(len(game.rounds) - 1, -1, -1)[:ROUNDS_SHOWN]
    return draw(
        "combat.html",
        roster=roster,
        chosen={player: weapons_of(player, page.view["items"]) for player in chosen},
        rounds={key: views.sums(game.rounds[str(key)]) for key in newest},
    )


@blueprint.get("/hours")
def hours() -> str:
    the_page("gm")
    return draw("hours.html")


@blueprint.get("/cards/<item>.pdf")
def paper_card(item: str) -> Response:
    page = the_page("gm")
    # A hub that never prints does without reportlab's memory.
    from hub.printing import print_game

    game, hub = ship_of(page), page.hub
    if item not in game.items:
        raise NotFound("That item is out of the game.")
    printout = print_game(game.on_paper(), hub.secret_store.secrets, hub.url, only=[item])
    for warning in printout.warnings:
        if warning.startswith(f"items.{item}:"):
            hub.notices.post("printing", f"In the PDF: {warning}", item)
    return send_file(BytesIO(printout.pdf), as_attachment=True, download_name=f"{item}.pdf")


@blueprint.post("/passengers")
def join() -> dict[str, Any]:
    """A `join`, with an id that is made from the name."""
    page, sheet = the_page("gm"), body()
    game = ship_of(page)
    stem = id_from(str(sheet.get("name", ""))) or "passenger"
    taken = game.health.keys() | game.setup.items.keys()
    return act(page.viewer, sheet | {"do": "join", "player": free_id(stem, taken)})
