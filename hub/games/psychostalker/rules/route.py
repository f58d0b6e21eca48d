"""The stalker's retreat: the shortest way off his floor, and from there into an unlocked room."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hub.games.psychostalker.rules.night import Night
from hub.games.psychostalker.rules.venue import Way


class _Step(NamedTuple):
    way: Way
    before: "_Step | None"


def retreat_route(game: Night) -> list[Way]:
    """The steps from where he was last seen. There are none if he is not in retreat, or no room will do."""
    if game.retreat is None:
        return []
    places, floor = game.setup.places, game.retreat.floor

    def is_away(place: str) -> bool:
        return game.venue.floor(place, None) != floor

    def refuge(step: _Step, admits: Callable[[str], bool]) -> _Step | None:
        rooms = (s for s in _nearest(game, step, admits) if places[s.way.to].kind == "room")
        return next((room for room in rooms if is_away(room.way.to)), None)

    here = _Step(Way(game.people[game.stalker].at), None)
    # He sets out from where he is if he has already left the floor, and else from the nearest stairs.
    departures = (step for step in _nearest(game, here, lambda _: True) if is_away(step.way.to))
    last = next(filter(None, (refuge(step, is_away) for step in departures)), None)
    route: list[Way] = []
    while last and last.before:
        route.append(last.way)
        last = last.before
    return route[::-1]


def _nearest(game: Night, first: _Step, admits: Callable[[str], bool]) -> Iterator[_Step]:
    """Each place that the stalker can walk to, the nearest first."""
    ahead, reached = deque([first]), {first.way.to, *game.venue.outside}
    while ahead:
        yield (step := ahead.popleft())
        for way in game.venue.ways[step.way.to]:
            barred = way.forward and game.doorways[way.door or ""].locked
            if way.to not in reached and not barred and admits(way.to):
                reached.add(way.to)
                ahead.append(_Step(way, step))


def retreat_state(game: Night) -> dict[str, Any] | None:
    if game.retreat is None:
        return None
    return {
        "floor": game.retreat.floor,
        "ends": round(game.retreat.since + game.setup.house.retreat_max_s, 6),
        "route": [
            {"place": way.to, "name": game.where(way.to), "door": way.door} for way in retreat_route(game)
        ],
    }
