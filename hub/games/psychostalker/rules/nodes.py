"""What the nodes show while the game runs, and what a door may answer by itself."""

from collections.abc import Iterable

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.rules.tables import Change


def is_door(game: ChaseRound, node: str) -> bool:
    return node in game.setup.nodes and game.setup.nodes[node].role == "door"


def running_light(game: ChaseRound, node: str) -> str:
    role = game.setup.nodes[node].role
    if role == "door":
        doorway = game.doorways[node]
        return "ajar" if doorway.ajar else "locked" if doorway.locked else "unlocked"
    if role == "wand":
        wand = game.venue.wand
        armed = game.setup.extended and wand and game.role_holding(wand) == "victim"
        return "armed" if armed else "unclaimed"
    if role == "glove":
        return _glove_light(game, game.venue.wearer(node))
    return "ready"


def _glove_light(game: ChaseRound, wearer: str | None) -> str:
    if wearer is None:
        return "idle"
    if not game.in_play(wearer):
        return "over"
    return "retreating" if game.retreat_of(wearer) else "head_start" if game.head_start else "hunting"


def opens_for(game: ChaseRound, door: str) -> list[str]:
    lock = game.doorways[door].lock
    keys = game.venue.keys.get(game.venue.makes[lock], []) if lock else []
    return sorted(uid for key in keys for uid in game.setup.props[key].tags)


def showing(game: ChaseRound, change: Change) -> Iterable[str]:
    if change.table == game.doorways.name:
        return [change.key] if is_door(game, change.key) else ()
    has_left = change.table == game.people.name and change.new and change.new.role == "gone"
    was_away = change.table == game.people.name and change.old and change.old.role == "gone"
    if has_left or was_away or change.table in (game.retreats.name, game.slain.name, game.head_start.name):
        return game.venue.gloves
    if change.table == game.spots.name and change.key == game.venue.wand:
        return game.venue.wands
    return ()
