"""What almost happened. Only what was recorded counts: nobody is taken to be where they last tapped."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.moments import Moment
from hub.games.psychostalker.story.reading import actor, door_of, last_holder, net_changes, played
from hub.games.psychostalker.story.wording import lying_in, seconds
from hub.rules.verdict import sentence
from hub.storage.entry import Entry

NEAR_S = 10
# Everybody begins in one place.
HEAD_START_S = 30
# A victim who dies, or hits him, this soon after was not missed. Nor is one chase told twice.
ONE_CHASE_S = 30
MOST_BRUSHES = 8


class Brush(NamedTuple):
    gap: float
    moment: Moment


class NearMisses:
    def __init__(self) -> None:
        self._victims: defaultdict[str, dict[str, float]] = defaultdict(dict)
        """By place, when each living victim was last there."""
        self._stalker: dict[str, float] = {}
        self._rattled: dict[str, tuple[float, str]] = {}
        self._clashes: list[tuple[float, str | None]] = []
        self._brushes: list[Brush] = []
        self._others: list[Moment] = []

    def note(self, entry: Entry, game: ChaseRound) -> None:
        code, at = entry.verdict.code, played(game)
        if (
            game.phase == "running"
            and at >= max(HEAD_START_S, game.setup.house.head_start_s)
            and code != "killed"
        ):
            for seen, place in _sightings(entry, game):
                self._see(game, seen, place, at)
        player = actor(entry, game)
        if code == "locked" and player and (door := door_of(entry, game)):
            self._rattled[player] = (at, door)
        elif code == "hit":
            self._clashes.append((at, player))
        elif code == "retreating" and player and _is_a_kill(entry, game):
            self._add(game, player, f"{game.who(player)} is caught, but the stalker is in retreat.")
        elif code == "no_holder":
            self._add(game, None, "The wand touches the stalker a moment after its bearer has died.")
        for change in net_changes(entry):
            if change.table == game.people.name and change.old and change.new:
                if (change.old.role, change.new.role) == ("victim", "zombie"):
                    self._note_death(game, change.key, change.old.holds, at)
            elif code == "denied" and change.table == game.claims.name and change.old.blow == "kill":
                name = game.who(change.old.victim)
                self._add(game, change.old.victim, f"The stalker claims {name}, and it does not count.")

    def closest(self) -> list[Moment]:
        chosen: list[Moment] = []
        for _, brush in sorted(self._brushes, key=lambda brush: (brush.gap, brush.moment.at)):
            told = [*((other.at, other.player) for other in chosen + self._others), *self._clashes]
            if not any(who == brush.player and abs(at - brush.at) <= ONE_CHASE_S for at, who in told):
                chosen.append(brush)
                if len(chosen) == MOST_BRUSHES:
                    break
        return chosen + self._others

    def _see(self, game: ChaseRound, player: str, place: str, at: float) -> None:
        role = game.people[player].role
        if role == "victim":
            self._victims[place][player] = at
        if not any(game.retreat_of(him) is None for him in game.stalkers_left()) or game.retreat_of(player):
            return
        if role == "stalker":
            self._stalker[place] = at
            for victim, then in self._victims[place].items():
                if victim in game.people and game.people[victim].role == "victim":
                    self._brush(game, victim, place, at - then, f"The stalker misses {game.who(victim)}")
        elif role == "victim" and place in self._stalker:
            self._brush(
                game, player, place, at - self._stalker[place], f"{game.who(player)} misses the stalker"
            )

    def _brush(self, game: ChaseRound, victim: str, place: str, gap: float, miss: str) -> None:
        if gap <= NEAR_S:
            where = lying_in(game, place)
            met = f"{game.who(victim)} and the stalker are {where} at the same moment."
            text = met if gap < 0.5 else f"{miss} by {seconds(gap)} {where}."
            self._brushes.append(Brush(gap, Moment(played(game), "near", text, place, victim)))

    def _note_death(self, game: ChaseRound, player: str, held: tuple[str, ...], at: float) -> None:
        self._clashes.append((at, player))
        name, venue = game.who(player), game.venue
        exits = [game.doorways[door] for door in venue.exits]
        needed = {venue.makes[door.lock] for door in exits if door.lock}
        key = next((prop for prop in held if venue.makes.get(prop) in needed), None)
        tried, door = self._rattled.get(player, (at, ""))
        if game.setup.extended and venue.wand in held:
            self._add(game, player, f"{name} had the wand in hand. One touch would have won the round.")
        elif key and all(door.locked for door in exits):
            self._add(game, player, f"{name} had {game.what(key)}, which opens the way out.")
        elif door and at - tried <= ONE_CHASE_S:
            text = f"{name} had found {game.which(door)} locked, only {seconds(at - tried)} before."
            self._add(game, player, text)

    def _add(self, game: ChaseRound, player: str | None, text: str) -> None:
        at, place = played(game), game.people[player or game.stalker].at
        # A glove that is held to a badge reads it again and again.
        if not any(
            other.player == player and other.text == text and at - other.at <= ONE_CHASE_S
            for other in self._others[-5:]
        ):
            self._others.append(Moment(at, "near", sentence(text), place, player))


def _sightings(entry: Entry, game: ChaseRound) -> Iterator[tuple[str, str]]:
    """Yield who was where, by this entry. Going through a door counts for both sides, unlocking for one."""
    door = door_of(entry, game)
    ends = game.setup.doors[door] if door else None
    for change in net_changes(entry):
        if change.table == game.people.name and change.new and change.new.seen == entry.t:
            if ends and entry.verdict.ok:
                yield change.key, ends.from_ if change.new.at == ends.to else ends.to
            yield change.key, change.new.at
    if door and ends and entry.verdict.code == "unlocked":
        bearer = last_holder(entry, game, game.doorways[door].key)
        yield from [(bearer, ends.from_)] if bearer else []


def _is_a_kill(entry: Entry, game: ChaseRound) -> bool:
    given = entry.input
    return "kill" in (given["do"], given.get("blow")) or str(given.get("node")).lower() in game.venue.gloves
