"""Pages to keep: a passenger's weekend, and the staff's timeline. Each is one file that needs no hub."""

from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from typing import Any

from flask import Response, render_template

from hub.games.ship import chronicle
from hub.games.ship.character import LABELS, PROSE
from hub.games.ship.rules.game import Ship
from hub.games.ship.web.frame import blueprint, ship_of
from hub.games.ship.web.phone import for_both, passenger
from hub.referee.live import Referee
from hub.rules.viewer import ForbiddenError
from hub.storage.entry import Entry
from hub.storage.store import Journal
from hub.web.context import part
from hub.web.page import the_page
from props.gamefile.fields import id_from

LINES_AT_ONCE = 1000


@for_both("/keepsake.html")
def keepsake(player: str | None = None) -> Response:
    me, page = passenger(player), the_page()
    game = ship_of(page)
    if page.viewer.player and game.phase != "over":
        raise ForbiddenError("Your weekend is yours to keep once the voyage is over.")
    return _download(game, me.id, chronicle.weekend(game, me.id), heading=me.sheet["name"], me=me)


@blueprint.get("/timeline.html")
def timeline() -> Response:
    game = ship_of(the_page("gm"))
    told = chronicle.timeline(game, _lines())
    return _download(game, "timeline", told, heading="The whole voyage", me=None)


def _lines() -> Iterator[Entry]:
    """Yield the whole journal, read in pieces so that no tap waits for it."""
    last = 0

    def next_piece(journal: Journal) -> list[Entry]:
        return list(journal.entries(last, LINES_AT_ONCE))

    while piece := part(Referee).query_journal(next_piece):
        yield from piece
        last = piece[-1].line


def _download(game: Ship, name: str, told: list[chronicle.Happening], **context: Any) -> Response:
    static = files(__package__) / "static"
    dated = [(game.local_time(happening.t), happening) for happening in told]
    page = render_template(
        "ship/keepsake.html",
        title=game.setup.title,
        days=[(day, list(rows)) for day, rows in groupby(dated, key=lambda pair: pair[0].date())],
        style=b64encode((static / "keepsake.css").read_bytes()).decode(),
        steamer=b64encode((static / "steamer.svg").read_bytes()).decode(),
        labels=LABELS,
        prose=PROSE,
        **context,
    )
    saved_as = f"{id_from(game.setup.title) or 'ship'}-{name}.html"
    return Response(page, headers={"Content-Disposition": f"attachment; filename={saved_as}"})
