"""Two walks round the building: to hide the props before a round, and to fetch them after the last."""

from collections import defaultdict
from typing import Any

from hub.games.psychostalker.plan.hiding import hiding_list
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.web.plan import plan_of
from hub.games.psychostalker.web.routes import chase_round, records
from hub.web.page import Page


def errands(page: Page) -> dict[str, Any] | None:
    """Return the hiding list: what to collect from the last round, and where each prop of this one goes."""
    game = chase_round(page)
    if not page.backstage or game.phase != "setup":
        return None
    return {"plan": plan_of(game.setup), **_walks(game)}


def _walks(game: ChaseRound) -> dict[str, Any]:
    whole = hiding_list(game.setup, game.spots)
    past = records().past()
    last = next((record for record in reversed(past) if record.was_played), None)
    if last is None or last.game.venue.ways != game.venue.ways:
        return {"errands": whole, "is_reset": False}
    left = {prop: last.game.spots.get(prop, Spot()) for prop in game.spots}
    reset = hiding_list(game.setup, game.spots, now=left)
    if last is past[-1]:
        return {"errands": reset, "is_reset": True}
    # Nobody knows what was moved for a round that was set up and never played, so every prop is listed.
    return {"errands": whole._replace(collect=reset.collect), "is_reset": False}


def teardown(page: Page) -> dict[str, Any]:
    """Each prop under where it was last seen, in the game file's order of places, and then who holds some."""
    game, view = chase_round(page), page.view
    found, signs = defaultdict(list), []
    for prop in view["props"].values():
        site = game.venue.site(game.spots[prop["id"]])
        if prop["kind"] == "sign" and not site:
            signs.append(prop)
        elif site or prop["holder"] or prop["id"] not in game.venue.boxed:
            found[prop["holder"], site].append(prop)
    stops = [(game.where(place), found[None, place]) for place in game.setup.places]
    stops += [(f"With {person['name']}", found[player, None]) for player, person in view["players"].items()]
    stops += [("With their owners", signs), ("Never placed", found[None, None])]
    return {"stops": [(name, props) for name, props in stops if props]}
