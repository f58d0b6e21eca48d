"""Who and what takes part: latecomers, new nodes, and the roles and hiding places of the next round."""

import secrets
from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.venue import venue_of
from hub.games.psychostalker.web.routes import blueprint, night
from hub.roster import equip
from hub.rules.verdict import Input
from hub.web.acting import act, body
from hub.web.page import Page, the_page
from hub.web.plugins import STAFF, NextRound
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import validate
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document, free_id, id_from

BY_LOT = "?"


@blueprint.post("/players/join")
def join() -> dict[str, Any]:
    page, name = the_page(*STAFF), body().get("name")
    if not isinstance(name, str) or not (name := name.strip()):
        raise InvalidInputError("name: give the player's name.")
    setup = page.game.setup
    player = next(
        (p for p, listed in setup.players.items() if listed.name.casefold() == name.casefold()), None
    )
    player = player or free_id(id_from(name)[:50] or "player", setup.tagged)
    return act(page.viewer, {"do": "join", "player": player, "name": name})


@blueprint.post("/players/stalker")
def choose_stalker() -> dict[str, Any]:
    page = the_page(*STAFF)
    before = night(page).setup
    playing = [player for player, listed in before.players.items() if listed.role != "out"]
    setup = _cast(before, {"stalker": body().get("stalker"), "playing": playing})
    answer = act(page.viewer, {"do": "edit", "patch": diff(before.document(), setup.document())})
    if answer["ok"]:
        answer["message"] = _announcement(page, setup)
    return answer


def node_roles(page: Page, node: str) -> list[tuple[str, Document]]:
    setup = night(page).setup
    if node in setup.doors:
        return [(setup.name_of(node, "doors"), {"role": "door"})]
    stations = [
        (f"a station at {setup.name_of(place, 'places')}", {"role": "station", "at": place})
        for place in sorted(setup.places, key=lambda place: (place not in node, place != setup.start))
    ]
    carried = [(f"the {role}", {"role": role}) for role in ("wand", "glove")]
    return sorted([*stations, *carried], key=lambda choice: choice[1]["role"] not in node)


def choices(page: Page) -> dict[str, Any]:
    return {"roles": {p: listed.role for p, listed in night(page).setup.players.items()}, "by_lot": BY_LOT}


def next_round(page: Page, form: Input) -> NextRound:
    before = night(page).setup
    setup = _cast(before, form)
    notes = [_announcement(page, setup)]
    if form.get("plan") is True:
        # A hub that never plans does without the planner.
        from hub.games.psychostalker.plan import make_plan

        depth = form.get("depth")
        if depth is not None and type(depth) is not int:
            raise InvalidInputError("depth: give a whole number of keys, or leave it out.")
        try:
            plan = make_plan(setup, secrets.randbelow(10**6), depth)
        except PfahlerError as error:
            # To the pages, PfahlerError is the hub's own, and worth a retry.
            raise InvalidInputError(*error.problems) from None
        setup = _changed(setup, plan.patch)
        notes += plan.notes
    # A host who is to be a victim must not be led to the hiding list.
    go = "/players#other-links" if _hands_over(page, setup) else "/setup#hiding"
    return NextRound(diff(before.document(), setup.document()), notes, go)


def _hands_over(page: Page, setup: Chase) -> bool:
    return page.viewer.role == "host" and page.player not in (None, *venue_of(setup).stalkers)


def _announcement(page: Page, setup: Chase) -> str:
    name = setup.name_of(venue_of(setup).stalkers[0])
    if _hands_over(page, setup):
        return (
            f"{name} is the stalker, and so the host. Show them the host’s sign-in. Then scan your own, "
            "and open no other page before that: they show where everything is hidden."
        )
    return f"{name} is the stalker."


def _cast(setup: Chase, form: Input) -> Chase:
    setup = _changed(setup, _roles(setup, form))
    return _changed(setup, equip(setup))


def _roles(setup: Chase, form: Input) -> Document:
    playing, stalker = form.get("playing"), form.get("stalker")
    if not isinstance(playing, list) or not all(isinstance(p, str) and p in setup.players for p in playing):
        raise InvalidInputError("playing: give the ids of those who play, as a list.")
    if stalker == BY_LOT and playing:
        stalker = secrets.choice(playing)
    if not isinstance(stalker, str) or stalker not in setup.players:
        raise InvalidInputError("Pick the stalker from among the players.")
    if not set(playing) - {stalker}:
        raise InvalidInputError(
            "Nobody would be a victim. At least one player must play besides the stalker."
        )
    roles = {player: "victim" if player in playing else "out" for player in setup.players} | {
        stalker: "stalker"
    }
    return {"players": {player: {"role": role} for player, role in roles.items()}}


def _changed(setup: Chase, patch: Document) -> Chase:
    changed = validate(merge(setup.document(), patch), "the next round")
    assert isinstance(changed, Chase)
    return changed
