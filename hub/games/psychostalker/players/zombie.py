"""A zombie shuffles about, and moves whatever would help the living."""

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body
from hub.games.psychostalker.rules.venue import Way


class Zombie:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._steps_to_go = 1
        self._came_from: str | None = None

    def turn(self, now: float) -> float:
        body = self._body
        body.look()
        if self._steps_to_go > 0 or body.here in ("stairs", "outside"):
            self._steps_to_go -= 1
            return self._shuffle_on()
        self._steps_to_go = body.dice.randint(1, habits.MOST_CARRIED_PLACES)
        return self._put_down(body.me.holds[0]) if body.me.holds else self._meddle(now)

    def _shuffle_on(self) -> float:
        body, venue = self._body, self._body.venue
        ways = venue.ways[body.me.at]
        inside = [way for way in ways if way.to not in venue.outside] or ways
        onward = [way for way in inside if way.to != self._came_from] or inside
        self._came_from = body.me.at
        return body.walk(body.dice.choice(onward)) if onward else habits.ZOMBIE_REST_S

    def _meddle(self, now: float) -> float:
        body = self._body
        things = body.search(now)
        for way in body.venue.ways[body.me.at]:
            # Taking a lock off a door that it still bars would only help the victims.
            if way.forward and (seen := body.doors.get(way.door or "")) and seen.lock and seen.key:
                things += [seen.key] if way.door in body.venue.exits else [seen.key, seen.lock]
        things = [prop for prop in things if not body.died_holding(prop)]
        if not things or body.dice.random() >= habits.MEDDLES:
            return body.about(habits.SEARCH_S[body.here])
        body.act("take", player=body.player, prop=body.dice.choice(things))
        return habits.HANDLE_S

    def _put_down(self, prop: str) -> float:
        """Try to drop a prop here. If the rules refuse the place, carry it on."""
        body = self._body
        bare = [way.door for way in body.venue.ways[body.me.at] if self._has_no_lock(way)]
        if bare and body.venue.kinds[prop] == "lock":
            body.act("drop", player=body.player, prop=prop, on=body.dice.choice(bare))
        else:
            body.act("drop", player=body.player, prop=prop, at=body.me.at)
        if prop in body.me.holds:
            self._steps_to_go = 1
            return habits.HANDLE_S
        return body.about(habits.ZOMBIE_REST_S)

    def _has_no_lock(self, way: Way) -> bool:
        return way.forward and way.door not in self._body.doors
