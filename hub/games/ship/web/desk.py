"""The pages of the staff at Central: the dashboard, the safe, money, combat, hours and routine things."""

from io import BytesIO
from typing import Any

from flask import Response, request, send_file
from werkzeug.exceptions import NotFound

from hub.addresses import Addresses
from hub.games.ship.rules import fight_views, purses, views
from hub.games.ship.rules.game import Ship
from hub.games.ship.rules.ids import number
from hub.games.ship.web.frame import blueprint, draw, ship_of
from hub.games.ship.web.paging import Paged, is_sought, paged
from hub.games.ship.web.passenger import weapons_of
from hub.notices import Notices
from hub.storage.secret_store import SecretStore
from hub.web.acting import act, body
from hub.web.context import part
from hub.web.page import Page, the_page
from props.errors import InvalidInputError

ROUNDS_SHOWN = 6
MOST_FIGHTERS = 30
LOST_ON_A_PAGE = 20
PASSENGERS_ON_A_PAGE = 60

Json = dict[str, Any]


def desk(page: Page) -> str:
    game = ship_of(page)
    stations = list(game.setup.nodes)
    wanted = (request.args.get("station"), "central", *stations)
    station = next((node for node in wanted if node in stations), None)
    visit = game.visits.get(station or "")
    visit = visit if visit and visit.player in game.setup.players else None
    listed = _passengers(game)
    return draw(
        "desk.html",
        stations=stations,
        station=station,
        visit=visit,
        listed=listed,
        sheets=_sheets(game, [*listed.rows, *([visit.player] if visit else [])]),
        online=sum(health.online for health in game.health.values()),
        aboard=game.setup.players,
        waiting=[asked for asked in views.requests(game) if asked["status"] == "open"],
    )


def by_name(game: Ship) -> Json:
    """Return every passenger's name by id, in alphabetical order, for a list to choose from."""
    players = sorted(game.setup.players.items(), key=lambda pair: pair[1].name.casefold())
    return {player_id: {"name": player.name} for player_id, player in players}


def _passengers(game: Ship) -> Paged[str]:
    sheets = game.setup.players
    found = [
        player
        for player in by_name(game)
        if is_sought(
            (sheets[player].name, sheets[player].played_by, sheets[player].cabin, sheets[player].faction)
        )
    ]
    return paged(found, size=PASSENGERS_ON_A_PAGE)


def _sheets(game: Ship, players: list[str]) -> Json:
    # The passengers who stand at the desk can read its screen, so lists have only the public fields.
    return {player: views.sheet(game, player, [], "public") for player in players}


@blueprint.get("/safe")
def safe() -> str:
    game = ship_of(the_page("gm"))
    ledger = sorted(
        views.ledger(game).items(), key=lambda row: (row[1]["withdrawn_by"] is not None, -number(row[0]))
    )
    lost = [(item, game.items[item].name) for item in sorted(game.items) if _nobody_can_claim(game, item)]
    return draw(
        "safe.html", ledger=paged(ledger), unclaimed=paged(lost, "lost", LOST_ON_A_PAGE), roster=by_name(game)
    )


def _nobody_can_claim(game: Ship, item_id: str) -> bool:
    item = game.items[item_id]
    if item.within == "safe":
        return item.receipt not in game.items
    return item.owner not in game.setup.players and item.within in ("person", "room")


@blueprint.get("/money")
def money() -> str:
    game, who = ship_of(the_page("gm")), request.args.get("who")
    lines = [line for line in reversed(views.payments(game)) if not who or who in (line["from"], line["to"])]
    return draw(
        "money.html",
        ledger=paged(lines),
        roster=by_name(game),
        in_play=sum(purses.balance(game, player) for player in game.setup.players) / 100,
        purse=purses.balance(game, who) / 100 if who and who in game.setup.players else None,
    )


@blueprint.get("/combat")
def combat() -> str:
    game = ship_of(the_page("gm"))
    ticked = set(request.args.getlist("fighter"))
    chosen = [player for player in by_name(game) if player in ticked][:MOST_FIGHTERS]
    cards = {key: views.card(item) for key, item in game.items.items() if item.owner in ticked}
    newest = range(len(game.rounds) - 1, -1, -1)[:ROUNDS_SHOWN]
    listed = _passengers(game)
    return draw(
        "combat.html",
        listed=listed,
        roster=_sheets(game, [*(player for player in chosen if player not in listed.rows), *listed.rows]),
        chosen={player: weapons_of(player, cards) for player in chosen},
        rounds={key: fight_views.sums(game.rounds[str(key)]) for key in newest},
    )


@blueprint.get("/hours")
def hours() -> str:
    return draw("hours.html", locks=ship_of(the_page("gm")).setup.locked_until_start)


@blueprint.post("/hours/central")
def move_central() -> Json:
    """Say where Central is. With no `at`, the tickets say nothing of it."""
    return act(the_page("gm").viewer, {"do": "edit", "patch": {"central_at": body().get("at")}})


@blueprint.get("/routine")
def routine() -> str:
    listed = ship_of(the_page("gm")).setup.routine
    return draw(
        "routine.html", routine=sorted(listed.items(), key=lambda pair: (pair[1], pair[0].casefold()))
    )


@blueprint.post("/routine")
def set_routine() -> Json:
    """Put `what` on the routine list at this `level`, or change the level that it has."""
    page, form = the_page("gm"), body()
    if not isinstance(what := form.get("what"), str) or not what.strip() or form.get("level") is None:
        raise InvalidInputError("Name the thing, and the resources that it takes.")
    what = " ".join(what.split())
    listed = next((it for it in ship_of(page).setup.routine if it.casefold() == what.casefold()), what)
    return act(page.viewer, {"do": "edit", "patch": {"routine": {listed: form["level"]}}})


@blueprint.get("/cards/<item>.pdf")
def paper_card(item: str) -> Response:
    game = ship_of(the_page("gm"))
    if item not in game.items:
        raise NotFound("That item is out of the game.")
    return _printed(game, item)


@blueprint.get("/packets/<player>.pdf")
def packet(player: str) -> Response:
    game = ship_of(the_page("gm"))
    if player not in game.setup.players:
        raise NotFound("That passenger is not in the game.")
    return _printed(game, player)


def _printed(game: Ship, thing: str) -> Response:
    # A hub that never prints does without reportlab's memory.
    from hub.printing import print_game

    paper = request.args.get("paper", "letter")
    printout = print_game(game.on_paper(), part(SecretStore).secrets, part(Addresses).url, paper, [thing])
    for place, warning in enumerate(printout.warnings):
        if warning.startswith(("items.", "players.")):
            part(Notices).post("printing", f"In the PDF: {warning}", f"{thing}/{place}")
    return send_file(BytesIO(printout.pdf), as_attachment=True, download_name=f"{thing}.pdf")
