"""The stalker's retreat: the shortest way off his floor, and from there into an unlocked room."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.venue import Way


class _Step(NamedTuple):
    way: Way
    floor: int | None
    """The floor that he is then on, or was last on."""
    before: "_Step | None"


def retreat_route(game: ChaseRound, stalker: str) -> list[Way]:
    """Return the steps from where he was last seen.

    There are none if he is not in retreat, or no room will do.
    """
    if (retreat := game.retreat_of(stalker)) is None:
        return []
    places, person = game.setup.places, game.people[stalker]

    def is_away(step: _Step) -> bool:
        return (None if places[step.way.to].kind == "stairs" else step.floor) != retreat.floor

    def refuge(step: _Step) -> _Step | None:
        return next((s for s in _nearest(game, step, is_away) if places[s.way.to].kind == "room"), None)

    here = _Step(Way(person.at), person.floor, None)
    # He sets out from where he is if he has already left the floor, and else from the nearest stairs.
    departures = filter(is_away, _nearest(game, here, lambda _: True))
    last = next(filter(None, map(refuge, departures)), None)
    route: list[Way] = []
    while last and last.before:
        route.append(last.way)
        last = last.before
    return route[::-1]


def _nearest(game: ChaseRound, first: _Step, admits: Callable[[_Step], bool]) -> Iterator[_Step]:
    """Yield each place that the stalker can walk to, the nearest first.

    A room on two floors can come twice.
    """
    venue = game.venue
    ahead, reached = deque([first]), {(first.way.to, first.floor)}
    while ahead:
        yield (step := ahead.popleft())
        for way in venue.ways[step.way.to]:
            onward = _Step(way, venue.floor(way.to, step.floor, way.door), step)
            barred = way.to in venue.outside or (way.forward and game.doorways[way.door or ""].locked)
            if (way.to, onward.floor) not in reached and not barred and admits(onward):
                reached.add((way.to, onward.floor))
                ahead.append(onward)


def retreat_state(game: ChaseRound, player: str) -> dict[str, Any] | None:
    if (retreat := game.retreat_of(player)) is None:
        return None
    route = retreat_route(game, player)
    return {
        "floor": retreat.floor,
        "ends": round(retreat.since + game.setup.house.retreat_max_s, 6),
        "route": [{"place": way.to, "name": game.where(way.to), "door": way.door} for way in route],
    }
