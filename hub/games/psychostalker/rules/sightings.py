"""What each player knows of the doors: how they last found each, and nothing of later changes."""

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.rows import Doorway, Sighting

AT_A_DOOR_S = 60


def note_door(game: ChaseRound, player: str, door: str) -> None:
    """Record that a player sees a door as it now is."""
    doorway = game.doorways[door]
    make = game.venue.makes[doorway.lock] if doorway.lock else None
    game.sightings.put(f"{player}/{door}", Sighting(player, door, make, doorway.locked, game.t))


def note_again(game: ChaseRound, player: str | None, door: str | None) -> None:
    """Bring a door up to date on the phone of a player who has just used it, if it is listed there."""
    if player and door and f"{player}/{door}" in game.sightings:
        note_door(game, player, door)


def stands_at(game: ChaseRound, player: str, door: str) -> bool:
    """Return whether a player has just seen this door, and has not been recorded anywhere else since."""
    seen = game.sightings.get(f"{player}/{door}")
    if seen is None or game.t - seen.t >= AT_A_DOOR_S or (game.people[player].seen or 0) > seen.t:
        return False
    return all(other.t <= seen.t for other in game.sightings.values() if other.player == player)


def as_remembered(game: ChaseRound, player: str, door: str) -> ChaseRound | None:
    """Return a copy of the game with this door as the player last found it, or None if they never did."""
    if (seen := game.sightings.get(f"{player}/{door}")) is None:
        return None
    venue, twin = game.venue, game.copy()
    lock = next((lock for lock in venue.of_kind["lock"] if venue.makes[lock] == seen.make), None)
    key = None if seen.locked else next(iter(venue.keys.get(seen.make or "", ())), None)
    twin.restore(game.doorways.name, door, Doorway(lock, key))
    return twin
