"""The next round, and the end of the evening."""

import threading
from typing import Any

from flask import Blueprint

from hub.rounds import new_round
from hub.rules.verdict import Input, accept, refuse
from hub.web.acting import body
from hub.web.context import signed_in
from hub.web.page import Page, backstage, game_plugin, render
from hub.web.plugins import STAFF, Plugin, Tab
from hub.web.preparing import source_of
from props.gamefile import parse_game
from props.gamefile.edits import rewrite

blueprint = Blueprint("evening", __name__)

# A retry can overtake its first attempt, and the two must not make two rounds.
_one_at_a_time = threading.Lock()


@blueprint.get("/evening")
def evening() -> str:
    page = backstage()
    return render("evening.html", is_settled=_is_settled(page), game_file=page.hub.settings.game)


@blueprint.post("/evening/round")
def next_round() -> dict[str, Any]:
    signed_in(*STAFF)
    form = body()
    with _one_at_a_time:
        page = backstage()
        if _is_past(page, form):
            return accept("noted", "The new round has already begun.", go="/").as_json()
        if not _is_settled(page):
            return refuse("wrong_phase", "End this round and confirm its result first.").as_json()
        coming = game_plugin().next_round(page, form)
        new_round(page.hub, source_of(page, coming.patch))
    return accept("noted", " ".join(["A new round.", *coming.notes]), go=coming.go).as_json()


@blueprint.post("/evening/forget")
def forget() -> dict[str, Any]:
    signed_in(*STAFF)
    form = body()
    with _one_at_a_time:
        page = backstage()
        if _is_past(page, form) and page.game.setup.players:
            return refuse("stale", "Another round has begun since this page was drawn. Look again.").as_json()
        document = {
            key: {name: thing for name, thing in value.items() if not _is_owned(thing)}
            if isinstance(value, dict)
            else value
            for key, value in page.game.setup.document().items()
            if key != "players"
        }
        # It is written anew, since the old text's comments may name people too.
        new_round(page.hub, parse_game(rewrite("", document), str(page.hub.settings.game)), forget=True)
    message = "The players, their sign-ins, and every round and backup are deleted. This page lists the rest."
    return accept("noted", message, go="/evening").as_json()


def _is_past(page: Page, form: Input) -> bool:
    """Each form names the round that it was drawn in."""
    return form.get("round") not in (None, page.hub.referee.round)


def _is_settled(page: Page) -> bool:
    return bool(page.game.phase == "setup" or page.view["confirmed"])


def _is_owned(thing: object) -> bool:
    """Whether it names a player, as an exit sign, an item or a cue may."""
    return isinstance(thing, dict) and bool(thing.get("owner") or thing.get("player"))


PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Evening", "evening.evening", STAFF, order=90, when=lambda page: page.backstage)],
)
