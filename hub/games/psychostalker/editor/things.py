"""What the editor's forms need to know of a chase's things."""

from collections.abc import Iterator

from hub.games.psychostalker.cast import equip
from hub.games.psychostalker.model import KINDS_WITH, Chase
from hub.web.editor import Draft
from props.errors import InvalidInputError
from props.gamefile.fields import Document
from props.gamefile.starter import SAFETY
from props.gamefile.writing import written

_ONLY_FOR: dict[str, dict[str, tuple[str, ...]]] = {
    "props": KINDS_WITH,
    "nodes": {"at": ("station",), "wearer": ("glove",)},
    "players": {"host": ("stalker",)},
    "places": {"floor": ("hall", "room")},
}


def blank(title: str) -> str:
    """Return a game with one hall to draw on from, and nobody in it."""
    return f"""\
# A game of PsychoStalker. Change it with pfahler open, or here.
format = 1
title = {written(title)}
rules = "psychostalker"
start = "hall-1"  # where everybody begins

{SAFETY}
# "joins" are open ways, with no door to lock. A "box" is where the place is on the drawing.
[places]
hall-1 = {{ kind = "hall", floor = 1, name = "Main hall", box = [24, 28, 48, 8] }}
grounds = {{ kind = "outside" }}

# A lock hangs at "from" and guards "to". A door to an outside place is an exit.
[doors]

# One line for each reader. A door's node has the door's id; a door with none is played by phone.
[nodes]

[players]

# A key opens every lock of its make.
[props]
"""


def chase_of(draft: Draft) -> Chase:
    """Return the game without its faulty parts. Raises InvalidInputError if nothing of it can be read."""
    if not isinstance(draft.game, Chase):
        raise InvalidInputError(
            "The game has too many faults to be drawn. Mend those that the overview lists."
        )
    return draft.game


def applies(section: str, thing: Document, key: str) -> bool:
    """Return whether a thing of this kind or role has a use for the key."""
    kinds = _ONLY_FOR.get(section, {}).get(key)
    return kinds is None or str(thing.get("kind") or thing.get("role")).lower() in kinds


def new_thing(draft: Draft, section: str) -> Document:
    """Return the first keys of a new thing. The first player is the stalker."""
    start = draft.document.get("start")
    has_stalker = any(
        str(player.get("role")).lower() == "stalker" for player in draft.things("players").values()
    )
    first_keys: dict[str, Document] = {
        "players": {"role": "victim" if has_stalker else "stalker"},
        "props": {"kind": "weapon", "at": start},
        "nodes": {"role": "station", "at": start},
        "places": {
            "kind": "outside",
            "joins": [p for p, it in draft.things("places").items() if it.get("kind") == "outside"][:1],
        },
    }
    return {key: value for key, value in first_keys.get(section, {}).items() if value}


def goes_with(draft: Draft, section: str, thing_id: str) -> Iterator[tuple[str, str]]:
    """Yield what is removed with a thing: a door's node and lock, a place's nodes, a player's sign."""
    if section == "doors" and str(draft.things("nodes").get(thing_id, {}).get("role")).lower() == "door":
        yield "nodes", thing_id
    for node_id, node in draft.things("nodes").items():
        if section == "places" and str(node.get("at")).lower() == thing_id:
            yield "nodes", node_id
    for prop_id, prop in draft.things("props").items():
        is_its_sign = section == "players" and str(prop.get("owner")).lower() == thing_id
        if is_its_sign or (
            section == "doors" and prop_id == f"lock-{thing_id}" and prop.get("on") == thing_id
        ):
            yield "props", prop_id


def follow_up(before: Draft, after: Draft) -> Document:
    """Rename the doors of a renamed room, take a moved prop from where it was, and equip a new victim."""
    if not (isinstance(old := before.game, Chase) and isinstance(new := after.game, Chase)):
        return {}
    doors = {}
    for door_id, door in new.doors.items():
        was, now = (f"{game.name_of(door.to, 'places')} door" for game in (old, new))
        if door.name and was != now and door.name.startswith(was):
            doors[door_id] = {"name": (now + door.name.removeprefix(was))[:200]}
    props = {
        prop_id: {"at" if old.props[prop_id].at else "on": None}
        for prop_id, prop in new.props.items()
        if prop.at
        and prop.on
        and prop_id in old.props
        and not (old.props[prop_id].at and old.props[prop_id].on)
    }
    if after.is_valid and _victims(new) - _victims(old):
        props |= equip(new).get("props", {})
    return {section: patch for section, patch in (("doors", doors), ("props", props)) if patch}


def _victims(game: Chase) -> set[str]:
    return {player_id for player_id, player in game.players.items() if player.role == "victim"}
