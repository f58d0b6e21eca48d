"""A victim searches, unlocks what they can, gets out, and in extended play comes back with the wand."""

from collections.abc import Collection

from hub.games.psychostalker.model import Door
from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body
from hub.games.psychostalker.players.paths import Paths
from hub.games.psychostalker.rules.venue import Way

# How much a place draws a victim, against 1 for one that they have not searched.
FREEDOM = 1000
PURPOSE = 50
NEW_LEAD = 10
SEARCHED = 0.3
HUNT = {"hall": 2, "room": 1, "stairs": 0.01, "outside": 0}


class Victim:
    def __init__(self, body: Body, clues_lead_to: str | None) -> None:
        self._body = body
        self._clues_lead_to = clues_lead_to
        self._now = 0.0
        self._route: list[Way] = []
        self._goal: str | None = None
        self._found: list[str] = []
        self._read: set[str] = set()
        self._keeps: set[str] = set()
        self._hunch: str | None = None
        self._errand: str | None = None
        self._shunned, self._shunned_until = "", 0.0
        self._fleeing = False

    def frighten(self, now: float) -> None:
        self._fleeing, self._route, self._goal = True, [], None
        self._shunned, self._shunned_until = self._body.me.at, now + habits.SHUN_S

    def turn(self, now: float) -> float:
        self._now = now
        if self._body.look():
            self._route = []
        return (
            self._take_key_along()
            or self._flee()
            or self._use_finds()
            or self._take_key_off_lock()
            or self._go_on()
        )

    @property
    def _is_hunting(self) -> bool:
        return self._body.venue.setup.extended and bool(self._body.held("artifact"))

    def _flee(self) -> float | None:
        body, venue = self._body, self._body.venue
        if not self._fleeing:
            return None
        self._fleeing = False
        ways = body.paths(body.locked).ways_from(body.me.at)
        # Out of the building if they can, and into a dead end only if they must.
        ways.sort(key=lambda w: (w.to not in venue.outside, len(venue.ways[w.to]) == 1, body.dice.random()))
        return body.walk(ways[0]) if ways else None

    def _use_finds(self) -> float | None:
        body = self._body
        while self._found:
            if not body.sees(prop := self._found.pop()):
                continue
            kind = body.venue.kinds[prop]
            if kind == "clue" and prop not in self._read:
                return self._puzzle_over(prop)
            is_the_wand = kind == "artifact" and body.venue.setup.extended
            if kind == "key" or is_the_wand or (kind == "weapon" and not body.held("weapon")):
                return self._take(prop)
        return None

    def _puzzle_over(self, clue: str) -> float:
        body = self._body
        body.act("read", player=body.player, prop=clue)
        self._read.add(clue)
        if body.dice.random() < habits.SOLVES and self._clues_lead_to not in body.searched:
            self._hunch = self._clues_lead_to
        return body.about(habits.READ_S)

    def _take(self, prop: str) -> float:
        self._body.act("take", player=self._body.player, prop=prop)
        self._route, self._goal = [], None
        return habits.HANDLE_S

    def _take_key_off_lock(self) -> float | None:
        """Take a key that another door needs. That locks this door, so do it on the other door's side."""
        body = self._body
        for door, key, other in self._keys_to_move():
            way = next((way for way in body.venue.ways[body.me.at] if way.door == door), None)
            if way is None:
                continue
            paths = body.paths({door, *self._barred()}, () if way.forward else [way.to])
            if any(other.from_ in ring for ring in paths.rings()):
                self._errand = other.to
                self._keeps |= set() if way.forward else {key}
                return self._take(key)
        return None

    def _take_key_along(self) -> float | None:
        """Take back a key that was brought in through its own door, so that it is not shut in."""
        body = self._body
        for way in body.venue.ways[body.me.at] if self._keeps else ():
            seen = body.doors.get(way.door or "")
            if seen and seen.key in self._keeps and not way.forward and way.door not in body.venue.exits:
                return self._take(seen.key or "")
        return None

    def _keys_to_move(self) -> list[tuple[str, str, Door]]:
        """Each key that hangs on one door and is wanted for another: its door, itself, and the other."""
        body, venue = self._body, self._body.venue
        doors = venue.setup.doors
        locked = self._barred().items() if body.keyed else ()
        return [
            (door, key, doors[other])
            for other, make in locked
            for door, key in body.keyed.items()
            if venue.makes.get(key) == make and door not in venue.exits and door in doors and other in doors
            if other in venue.exits or self._staleness(doors[door].to) < 1 <= self._staleness(doors[other].to)
        ]

    def _go_on(self) -> float:
        body = self._body
        if not body.can_start_on(self._route, barred := self._barred()):
            has_arrived = body.me.at == self._goal and not self._is_hunting
            self._route = [] if has_arrived else self._choose_route(barred)
            self._goal = self._route[0].to if self._route else None
        if not self._route:
            return self._search()
        way = self._route[-1]
        if way.forward and (make := body.locked.get(way.door or "")):
            body.act("attach", prop=self._keys()[make], door=way.door)
            return habits.HANDLE_S
        return body.walk(self._route.pop())

    def _search(self) -> float:
        body, at = self._body, self._body.me.at
        self._found = body.search(self._now, thoroughly=at == self._hunch)
        self._hunch, self._errand = (None if place == at else place for place in (self._hunch, self._errand))
        return body.about(habits.SEARCH_S[body.here])

    def _choose_route(self, barred: Collection[str]) -> list[Way]:
        body, places, chance = self._body, self._body.venue.setup.places, self._body.dice.random
        paths = body.paths(barred, [self._shunned] if self._now < self._shunned_until else ())
        if not self._is_hunting:
            return paths.route(self._most_appealing(paths))
        others = [place for ring in paths.rings() for place in sorted(ring)][1:]
        return paths.route(max(others, key=lambda it: HUNT[places[it].kind] * chance(), default=body.me.at))

    def _most_appealing(self, paths: Paths) -> str:
        """Return the place with the best draw for its distance, give or take half.

        Places that could not win even with the best of luck are not weighed, so a large venue stays cheap.
        """
        urges, chance = self._urges(), self._body.dice.random
        most_curious = max(1, SEARCHED * self._now / habits.STALE_S)
        best, goal = -1.0, self._body.me.at
        for distance, ring in enumerate(paths.rings(), 1):
            needed = best * distance / 1.5
            if needed >= max((most_curious, *urges.values())):
                break
            for place in sorted(ring if needed < most_curious else urges.keys() & ring):
                appeal = (urges.pop(place, 0) or self._curiosity(place)) * (0.5 + chance()) / distance
                if appeal > best:
                    best, goal = appeal, place
        return goal

    def _urges(self) -> dict[str, float]:
        """Return the places that there is a reason to go to."""
        body, venue = self._body, self._body.venue
        doors = venue.setup.doors
        behind_locks = {doors[door].to for door in body.doors if door in doors} - body.searched.keys()
        urges: dict[str, float] = dict.fromkeys(behind_locks, NEW_LEAD)
        for door, _, _ in self._keys_to_move():
            ends = doors[door]
            urges |= {end: NEW_LEAD for end in (ends.from_, ends.to) if end != body.me.at}
        if venue.setup.extended:
            urges |= dict.fromkeys(venue.outside - body.searched.keys(), NEW_LEAD)
        else:
            urges |= dict.fromkeys(venue.outside, FREEDOM)
        return urges | {place: PURPOSE for place in (self._hunch, self._errand) if place}

    def _curiosity(self, place: str) -> float:
        return SEARCHED * self._staleness(place) if place in self._body.searched else 1

    def _staleness(self, place: str) -> float:
        """Return 0 for a place just searched, rising through 1 when it is worth another look."""
        last = self._body.searched.get(place)
        return 1 if last is None else (self._now - last) / habits.STALE_S

    def _barred(self) -> dict[str, str]:
        """Return the doors that are thought to be locked, for which this victim has no key."""
        body = self._body
        if not body.me.holds or not (keys := self._keys()):
            return body.locked
        return {door: make for door, make in body.locked.items() if make not in keys}

    def _keys(self) -> dict[str, str]:
        """Return a key in hand for each make."""
        venue = self._body.venue
        return {venue.makes[prop]: prop for prop in self._body.me.holds if venue.kinds[prop] == "key"}
