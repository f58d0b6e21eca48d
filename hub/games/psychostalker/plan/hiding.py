"""The stalker's hiding list, in the order of one walk through the venue."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.rows import Spot
from hub.games.psychostalker.rules.venue import Venue, venue_of
from hub.rules.verdict import sentence


class Task(NamedTuple):
    prop: str
    text: str


class Stop(NamedTuple):
    place: str | None
    """None for what players have."""
    name: str
    tasks: list[Task]


class Errands(NamedTuple):
    collect: list[Stop]
    hide: list[Stop]

    def lines(self) -> list[str]:
        lines = []
        for heading, stops in (("Collect", self.collect), ("Hide", self.hide)):
            if stops:
                lines.append(f"{heading}, in this order:")
            for number, stop in enumerate(stops, 1):
                lines.append(f"{number:3}. {stop.name}: {'; '.join(task.text for task in stop.tasks)}")
        return lines or ["Nothing has to move."]


def hiding_list(setup: Chase, spots: Mapping[str, Spot], now: Mapping[str, Spot] | None = None) -> Errands:
    """Return what to do to get the props to `spots`. With no `now`, they are all in the box."""
    venue = venue_of(setup)
    collect: defaultdict[str | None, list[Task]] = defaultdict(list)
    hide: defaultdict[str | None, list[Task]] = defaultdict(list)
    for prop in (prop for props in venue.of_kind.values() for prop in props):
        old, new, name = (now or {}).get(prop, Spot()), spots[prop], venue.name(prop, "props")
        if (old.at, old.on, old.holder) == (new.at, new.on, new.holder):
            continue
        if old.holder:
            collect[None].append(Task(prop, f"{name}, from {venue.name(old.holder, 'players')}"))
        elif old.at in setup.places or old.on in setup.doors:
            collect[venue.site(old)].append(Task(prop, name + _door(venue, "from", old)))
        if site := venue.site(new):
            hide[site].append(Task(prop, name + _door(venue, "on", new)))
    route = [None, *walk(venue)]
    # The second walk begins where the first one ended.
    return Errands(_stops(venue, route, collect), _stops(venue, route[::-1] if collect else route, hide))


def _door(venue: Venue, word: str, spot: Spot) -> str:
    return f", {word} {venue.name(spot.on, 'doors')}" if spot.on else ""


def _stops(venue: Venue, route: list[str | None], tasks: Mapping[str | None, list[Task]]) -> list[Stop]:
    return [
        Stop(place, sentence(venue.name(place, "places")) if place else "The players", tasks[place])
        for place in route
        if place in tasks
    ]


def walk(venue: Venue) -> list[str]:
    """Return every place once: each floor is finished before the next one, and the outside comes last."""
    route, here = {venue.setup.start: None}, venue.setup.start
    floor = venue.floor(here, None)
    for region in (venue.setup.places.keys() - venue.outside, venue.outside):
        left = set(region - route.keys())
        while left:
            here = _next_stop(venue, here, floor, left)
            floor = venue.floor(here, floor)
            route[here] = None
            left.remove(here)
    return list(route)


def _next_stop(venue: Venue, here: str, floor: int | None, left: set[str]) -> str:
    def floors_away(place: str) -> int:
        floors = venue.setup.places[place].floors
        return 0 if floor is None else min((abs(there - floor) for there in floors), default=0)

    least = min(map(floors_away, left))
    ahead = (place for place in _nearest(venue, here) if place in left and floors_away(place) == least)
    return next(ahead, None) or min(left)


def _nearest(venue: Venue, here: str) -> Iterator[str]:
    reached, ahead = {here}, deque([here])
    while ahead:
        for way in venue.ways[ahead.popleft()]:
            if way.to not in reached:
                reached.add(way.to)
                ahead.append(way.to)
                yield way.to
