"""Two walks round the building: to hide the props before a round, and to fetch them after the last."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from hub.games.psychostalker.rules.night import Night
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.web.routes import night
from hub.storage.history import reopen
from hub.storage.rounds import Rounds
from hub.web.page import Page
from props.errors import PfahlerError


def errands(page: Page) -> dict[str, Any] | None:
    game = night(page)
    if not page.backstage or game.phase != "setup":
        return None
    # A hub that never plans does without the planner.
    from hub.games.psychostalker.plan.hiding import hiding_list

    numbers = page.hub.rounds.numbers()
    last = _ending(page.hub.rounds, numbers[-2]) if len(numbers) > 1 else None
    is_same_building = last and (last.setup.places, last.setup.doors) == (game.setup.places, game.setup.doors)
    left = {prop: last.spots.get(prop, Spot()) for prop in game.spots} if last and is_same_building else None
    return {"errands": hiding_list(game.setup, game.venue.as_filed(), now=left), "is_reset": left is not None}


@lru_cache(maxsize=1)
def _ending(rounds: Rounds, number: int) -> Night | None:
    try:
        with rounds.read(number) as journal:
            game = reopen(journal)
    except PfahlerError:
        return None  # A damaged past round must not keep the next from being set up.
    return game if isinstance(game, Night) else None


def teardown(page: Page) -> dict[str, Any]:
    """Each prop under where it was last seen, in the game file's order of places, and then who holds some."""
    game, view = night(page), page.view
    found = defaultdict(list)
    for prop in view["props"].values():
        found[prop["holder"], game.venue.site(game.spots[prop["id"]])].append(prop)
    stops = [(game.where(place), found[None, place]) for place in game.setup.places]
    stops += [(f"With {person['name']}", found[player, None]) for player, person in view["players"].items()]
    stops.append(("Never placed", found[None, None]))
    return {"stops": [(name, props) for name, props in stops if props]}
