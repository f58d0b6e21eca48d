"""The dialogs in which the game master corrects a player, a door or a prop."""

from collections import defaultdict

from werkzeug.exceptions import NotFound

from hub.games.psychostalker.briefings import FOULS
from hub.games.psychostalker.web.routes import blueprint, chase_round
from hub.web.page import Page, backstage, render
from props.errors import quoted


@blueprint.get("/correct/<any(players, doors, props):section>/<thing>")
def correct(section: str, thing: str) -> str:
    page = backstage()
    if thing not in page.view[section]:
        raise NotFound(f"This round has no {quoted(thing)}.")
    return render(
        f"psychostalker/correct_{section}.html",
        id=thing,
        it=page.view[section][thing],
        areas=_areas(page),
        fouls=FOULS,
    )


def _areas(page: Page) -> dict[str, list[str]]:
    """Return the places under the heading of their floor."""
    areas = defaultdict(list)
    for place_id, place in chase_round(page).setup.places.items():
        is_on_a_floor = place.kind in ("hall", "room")
        areas[f"Floor {place.floors[0]}" if is_on_a_floor else place.kind.capitalize()].append(place_id)
    return dict(areas)
