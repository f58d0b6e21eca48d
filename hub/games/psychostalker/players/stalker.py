"""The stalker makes his rounds, lies in wait now and then, and retreats when he is hit."""

from collections.abc import Collection

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body
from hub.games.psychostalker.rules.venue import Way


class Stalker:
    def __init__(self, body: Body) -> None:
        self.lurking = False
        self._body = body
        self._route: list[Way] = []
        self._visited: dict[str, float] = {}
        self._has_arrived = False
        self._has_waited = False

    def turn(self, now: float) -> float:
        body = self._body
        body.look()
        self._visited[body.me.at] = now
        self.lurking = False
        if (retreat := body.retreat()) is not None:
            return self._retreat(retreat)
        if self._has_arrived:
            self._has_arrived = False
            if body.dice.random() < habits.LURKS:
                self.lurking = True
                return body.about(habits.LURK_S)
        if not body.can_start_on(self._route, body.locked):
            self._route = self._choose_route(now, body.locked)
        if not self._route:
            return body.about(habits.LURK_S)
        self._has_arrived = len(self._route) == 1
        return body.walk(self._route.pop()) * habits.STALKER_SLOWER

    def _retreat(self, route: list[Way]) -> float:
        self._route, self._has_arrived = [], False
        if route:
            return self._body.walk(route[0])
        # With no room on another floor to go to, he keeps to himself for a while.
        if self._has_waited:
            self._body.act("recover", **self._body.named)
        self._has_waited = not self._has_waited
        return habits.LURK_S if self._has_waited else habits.HANDLE_S

    def _choose_route(self, now: float, locked: Collection[str]) -> list[Way]:
        """Return the route to somewhere that he has not been for a while."""
        body, places = self._body, self._body.venue.setup.places

        def appeal(place: str) -> float:
            if places[place].kind == "stairs":
                return 0
            unvisited_s = now - self._visited.get(place, -habits.STALE_S)
            return min(unvisited_s, habits.STALE_S) * body.dice.random()

        paths = body.paths(locked, body.venue.outside)
        return paths.route(max((place for ring in paths.rings() for place in sorted(ring)), key=appeal))
