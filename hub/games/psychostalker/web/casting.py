"""Who and what takes part: players who come and go, new nodes, the house rules, and the next round."""

import secrets
from collections.abc import Iterator
from typing import Any

from hub.games.psychostalker.cast import patched, recast
from hub.games.psychostalker.evening.turns import hunting_at, hunts_used, in_turn, next_hunt
from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.venue import venue_of
from hub.games.psychostalker.web.routes import blueprint, chase_round, next_stalkers, rounds_so_far, staying
from hub.rules.verdict import Input, sentence
from hub.web.acting import act, body
from hub.web.page import Page, backstage, the_page
from hub.web.plugins import STAFF, NextRound
from props.errors import InvalidInputError, PfahlerError
from props.gamefile.edits import diff
from props.gamefile.fields import Document, free_id, id_from

BY_LOT = "?"


@blueprint.post("/players/join")
def join() -> dict[str, Any]:
    page, name = the_page(*STAFF), _name(body())
    setup = chase_round(page).setup
    player = _called(setup, name) or free_id(id_from(name)[:50] or "player", setup.tagged)
    return act(page.viewer, {"do": "join", "player": player, "name": name})


@blueprint.post("/players/stalker")
def choose_stalker() -> dict[str, Any]:
    page = the_page(*STAFF)
    before = chase_round(page).setup
    playing = [player for player, listed in before.players.items() if listed.role != "out"]
    setup = _cast(page, body() | {"playing": playing})
    answer = act(page.viewer, {"do": "edit", "patch": diff(before.document(), setup.document())})
    if answer["ok"]:
        answer["message"] = " ".join(cast_news(page, setup))
    return answer


@blueprint.post("/house")
def set_house_rules() -> dict[str, Any]:
    page, form = backstage(), body()
    seconds, minutes = form.get("head_start_s", 0), form.get("round_minutes")
    if type(seconds) not in (int, float) or seconds < 0:
        raise InvalidInputError("Give the head start in seconds, or leave it empty.")
    if minutes is not None and (type(minutes) not in (int, float) or minutes <= 0):
        raise InvalidInputError("Give the time limit in minutes, or leave it empty for none.")
    limit = minutes and round(60 * minutes, 3)
    if limit and page.game.phase in ("running", "paused") and limit <= page.game.played:
        raise InvalidInputError("More than that has been played already. Give more minutes, or press End.")
    house = {"head_start_s": seconds or None, "round_s": limit}
    return act(page.viewer, {"do": "edit", "patch": {"house": house}})


def _name(form: Input) -> str:
    name = form.get("name")
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError("Give the player's name.")
    return " ".join(name.split())


def _called(setup: Chase, name: str) -> str | None:
    return next((p for p, listed in setup.players.items() if listed.name.casefold() == name.casefold()), None)


def node_roles(page: Page, node: str) -> list[tuple[str, Document]]:
    game = chase_round(page)
    setup = game.setup
    if node in setup.doors:
        return [(setup.name_of(node, "doors"), {"role": "door"})]
    stations = [
        (f"a station at {setup.name_of(place, 'places')}", {"role": "station", "at": place})
        for place in sorted(setup.places, key=lambda place: (place not in node, place != setup.start))
    ]
    gloves = [("the glove", {"role": "glove"})]
    if game.has_several_stalkers:
        worn = set(map(game.venue.wearer, game.venue.gloves))
        wearers = sorted(game.venue.stalkers, key=lambda stalker: stalker in worn)
        gloves = [(f"{game.who(it)}’s glove", {"role": "glove", "wearer": it}) for it in wearers]
    choices = [*stations, ("the wand", {"role": "wand"}), *gloves]
    return sorted(choices, key=lambda choice: choice[1]["role"] not in node)


def choices(page: Page) -> dict[str, Any]:
    """Return what the Players page needs: each one's role, and the cards that this round has added."""
    game = chase_round(page)
    added = [thing for thing in game.setup.tagged if thing not in game.file.tagged]
    return {
        "roles": {player: listed.role for player, listed in game.setup.players.items()},
        "stalkers": game.venue.stalkers,
        "unprinted": [it for it in added if it in game.setup.players or game.venue.kinds[it] != "sign"],
    }


def round_choices(page: Page) -> dict[str, Any]:
    """Return what the New round form needs. After a round that was played, it suggests the next stalkers."""
    context, due = choices(page), next_stalkers(page)
    stalkers = due or context["stalkers"]
    return context | {"due": due, "stalkers": stalkers, "staying": staying(page), "by_lot": BY_LOT}


def house(page: Page) -> dict[str, Any] | None:
    return {"house": chase_round(page).setup.house} if page.backstage and page.game.phase != "over" else None


def next_round(page: Page, form: Input) -> NextRound:
    before, setup = chase_round(page).setup, _cast(page, form)
    news = list(cast_news(page, setup))
    # What says where things are hidden.
    hidden: list[str] = []
    used = hunts_used(rounds_so_far(page))
    if hunt := next_hunt(setup, used, secrets.SystemRandom()):
        setup = patched(setup, hunting_at(setup, hunt))
        again = (
            "Every hiding place has been used, so the wand goes back to"
            if hunt in used
            else "The wand goes to"
        )
        hidden.append(f"{again} {setup.name_of(hunt, 'places')}.")
    if form.get("plan") is True:
        setup, notes = _planned(setup, form.get("depth"))
        hidden += [note for note in notes if not (hunt and "the clues lead there" in note)]
    # A host who is to be a victim must not be told the hiding places, or be led to their list.
    if hands_over(page, setup):
        return NextRound(diff(before.document(), setup.document()), news, "/players#other-links")
    return NextRound(diff(before.document(), setup.document()), news + hidden, "/setup#hiding")


def _planned(setup: Chase, depth: object) -> tuple[Chase, list[str]]:
    # A hub that never plans does without the planner.
    from hub.games.psychostalker.plan import make_plan

    if depth is not None and type(depth) is not int:
        raise InvalidInputError("depth: give a whole number of keys, or leave it out.")
    try:
        plan = make_plan(setup, secrets.randbelow(10**6), depth)
    except PfahlerError as error:
        # The pages take any other error for the hub's own, and retry.
        raise InvalidInputError(*error.problems) from None
    return patched(setup, plan.patch), plan.notes


def hands_over(page: Page, setup: Chase) -> bool:
    """Return whether the viewer is the host, and somebody else would be in this set-up."""
    return page.viewer.role == "host" and page.player not in (None, venue_of(setup).stalkers[0])


def cast_news(page: Page, setup: Chase) -> Iterator[str]:
    """Yield what the organiser must know or do about a new cast."""
    venue, before = venue_of(setup), chase_round(page).setup
    first, *others = (setup.name_of(stalker, "players") for stalker in venue.stalkers)
    who = f"The stalkers are {', '.join([first, *others])}" if others else f"{first} is the stalker"
    if hands_over(page, setup):
        yield (
            f"{who}, and so {f'{first} is ' if others else ''}the host. Show them the host’s sign-in. "
            "Then scan your own, and open no other page before that: they show where everything is hidden."
        )
    else:
        yield f"{who}."
    for glove in venue.gloves if others else ():
        yield f"{setup.name_of(venue.wearer(glove) or '', 'players')} wears {venue.name(glove, 'nodes')}."
    if added := [venue.name(it, "props") for it in venue.of_kind["weapon"] if it not in before.props]:
        yield sentence(
            f"{', '.join(added)}: added, as each victim needs a weapon. Print any card that you lack."
        )


def _cast(page: Page, form: Input) -> Chase:
    """The set-up with the form's `stalker`, those who stalk `also`, and the rest of `playing` as victims."""
    setup = chase_round(page).setup
    playing, stalker, also = form.get("playing"), form.get("stalker"), form.get("also", [])
    for listed in (playing, also):
        if not isinstance(listed, list) or not all(isinstance(p, str) and p in setup.players for p in listed):
            raise InvalidInputError('playing: give this, and "also", as lists of players\' ids.')
    assert playing is not None
    if stalker == BY_LOT and playing:
        stalker = secrets.choice([player for player in playing if player not in also] or playing)
    if not isinstance(stalker, str) or stalker not in setup.players:
        raise InvalidInputError("Pick the stalker from among the players.")
    stalkers = list(dict.fromkeys([stalker, *also]))
    if "also" not in form:
        due = in_turn(rounds_so_far(page), (player for player in playing if player != stalker))
        stalkers += due[: setup.house.stalkers - 1]
    if not set(playing) - set(stalkers):
        raise InvalidInputError(
            "Nobody would be a victim. At least one player must play besides the stalker."
        )
    return recast(setup, stalkers, playing)
