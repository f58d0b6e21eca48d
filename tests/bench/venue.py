"""The sample building, several times over, and taps to play in it."""

from itertools import cycle

import tomlkit

from hub.games import spec_of

SHARED = {"sam", "wand", "glove", "artifact"}
REFERENCES = ("at", "on", "from", "to", "owner", "make")


def write_venue(path, wings=1, victims=0):
    """Wings are copies of the sample, joined at their entrance halls. Victims are added up to `victims`."""
    plain = spec_of("psychostalker").read_sample().game.document()
    game = {key: value for key, value in plain.items() if key != "cues"}
    for section in ("places", "doors", "nodes", "players", "props"):
        game[section] = {
            named(thing, wing): _in_wing(fields, wing)
            for wing in range(wings)
            for thing, fields in plain[section].items()
            if wing == 0 or thing not in SHARED
        }
    game["places"]["hall-1"]["joins"] = [named("hall-1", wing) for wing in range(1, wings)]
    for number in range(len(game["players"]), victims + 1):
        game["players"][f"victim-{number}"] = {"role": "victim"}
        game["props"][f"weapon-{number}"] = {"kind": "weapon", "at": "hall-1"}
    path.write_text(tomlkit.dumps(game))
    return game


def named(thing, wing):
    return f"{thing}-w{wing}" if wing else thing


def _in_wing(fields, wing):
    fields = {key: named(value, wing) if key in REFERENCES else value for key, value in fields.items()}
    if "joins" in fields:
        fields["joins"] = [named(place, wing) for place in fields["joins"]]
    if "tags" in fields:
        fields["tags"] = [f"{uid[:2]}{wing:02X}{uid[4:]}" if wing else uid for uid in fields["tags"]]
    return fields


def _uid(game, thing):
    return (game["players"].get(thing) or game["props"][thing])["tags"][0]


def one_players_taps(game):
    """Unlock a door, go in, take the key back at a station, find the door locked. As (node, uid, side)."""
    key, badge = _uid(game, "key-bronze"), _uid(game, "ana")
    door, station = "door-204", "station-2"
    return cycle([(node, uid, "near") for node, uid in
                  ((door, key), (door, badge), (station, key), (station, badge), (door, badge))])  # fmt: skip


def fifty_nodes_taps(game):
    """For five doors in each of ten wings: its own player taps a key, goes in, comes out and goes in."""
    doors = [
        ("door-204", "key-bronze", "ana"),
        ("door-401", "key-silver", "ben"),
        ("door-202", "key-iron", "cho"),
        ("door-101", "key-gold", "dev"),
        ("door-301", "key-gold", "eli"),
    ]
    taps = {}
    for wing in range(10):
        for door, key, player in doors:
            key_uid, badge = (_uid(game, named(thing, wing)) for thing in (key, player))
            taps[named(door, wing)] = cycle(
                [(key_uid, "near"), (badge, "near"), (badge, "far"), (badge, "near")]
            )
    return taps
