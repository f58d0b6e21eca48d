"""A first game of PsychoStalker: three keys, to be found one after another."""

from collections.abc import Sequence
from itertools import cycle

import click

from hub.games.psychostalker.starter_building import OUTSIDE, Building, build
from hub.starter import Starter
from props.errors import InvalidInputError
from props.gamefile.fields import Document
from props.gamefile.starter import SAFETY, lines_of, sample_players
from props.gamefile.writing import written

ROOM_MAKES = ("bronze", "silver")
EXIT_MAKE = "gold"
CLUES = ("What kills the stalker is not under this roof.", "It sleeps where the stories are kept.")


def starter(title: str, building: Building, players: int, extended: bool, nodes: int | None) -> str:
    cast = {
        player_id: {"role": "victim" if position else "stalker", **player}
        for position, (player_id, player) in enumerate(sample_players(players).items())
    }
    places = building.places | ({"library": {"kind": "outside", "joins": [OUTSIDE]}} if extended else {})
    props = _props(building, list(cast)[1:], extended)
    return f"""\
# A game of PsychoStalker. After each change, try it with: pfahler check
format = 1
title = {written(title)}
rules = "psychostalker"
extended = {written(extended)}  # true: getting out is not enough, and only the wand wins
start = "{building.start}"  # where everybody begins

{SAFETY}
# For a crowd, or a round with an end. To have them chosen for you: pfahler plan --fair
# [house]
# stalkers = 2
# head_start_s = 30
# round_s = 1800

# A place is a hall, a room, stairs or outside. "joins" are open ways, with no door to lock.
[places]
{lines_of(places)}
# A lock hangs at "from" and guards "to". A door to an outside place is an exit.
[doors]
{lines_of(building.doors)}
# One line for each Pi. A door's node has the door's id; a door with none is played by phone.
# Other roles: "glove", "wand", and "station", which needs at = "a place".
[nodes]
{lines_of(_nodes(building, props, extended, nodes))}
# One stalker, and victims. To bring them in from a spreadsheet: pfahler roster
# Tags are enrolled by tapping, on the dashboard.
[players]
{lines_of(cast)}
# A key opens every lock of its make. For fresh hiding places: pfahler plan
[props]
{lines_of(props)}"""


def _props(building: Building, victims: list[str], extended: bool) -> Document:
    exits = [door_id for door_id, door in building.doors.items() if door["to"] == OUTSIDE]
    rooms = {door["to"]: door_id for door_id, door in building.doors.items() if door_id not in exits}
    halls = [place_id for place_id, place in building.places.items() if place["kind"] == "hall"]
    # The far end of the building and then its middle, so that the chain makes people walk.
    locked = list(dict.fromkeys([list(rooms)[-1], list(rooms)[(len(rooms) - 1) // 2]]))
    open_places = [room for room in rooms if room not in locked] or halls
    makes = ROOM_MAKES[: len(locked)]
    props: Document = {}
    for make, place in zip([*makes, EXIT_MAKE], [open_places[0], *locked], strict=True):
        props[f"key-{make}"] = {"kind": "key", "make": make, "at": place}
    for make, room in zip(makes, locked, strict=True):
        props[f"lock-{make}"] = {"kind": "lock", "make": make, "on": rooms[room]}
    for exit_id in exits:
        props[f"lock-{exit_id}"] = {"kind": "lock", "make": EXIT_MAKE, "on": exit_id}
    if extended:
        for number, (text, hall) in enumerate(zip(CLUES, (halls[0], halls[-1]), strict=True), 1):
            props[f"clue-{number}"] = {"kind": "clue", "at": hall, "text": text}
        props["artifact"] = {"kind": "artifact", "at": "library", "name": "the wand"}
    spread = cycle(open_places[:: -max(1, len(open_places) // len(victims))])
    for number in range(1, len(victims) + 1):
        props[f"weapon-{number}"] = {"kind": "weapon", "at": next(spread)}
    return props | {f"sign-{victim}": {"kind": "sign", "owner": victim} for victim in victims}


def _nodes(building: Building, props: Document, extended: bool, number: int | None) -> Document:
    """Return the first few of the nodes that there could be, the most useful first."""
    locked = [prop["on"] for prop in reversed(props.values()) if prop["kind"] == "lock"]
    needed = ({"wand": "wand"} if extended else {}) | dict.fromkeys(locked, "door")
    roles = needed | {"glove": "glove"} | dict.fromkeys(building.doors, "door")
    if number is not None and number > len(roles):
        raise InvalidInputError(
            f"--nodes: there is work for {len(roles)} nodes. Ask for that many, and add stations by hand."
        )
    chosen = list(roles)[: len(needed) if number is None else number]
    return {node_id: {"role": roles[node_id]} for node_id in sorted(chosen)}


def _write(
    title: str | None,
    players: int,
    nodes: int | None,
    floors: int | None = None,
    rooms: Sequence[str] = (),
    stairs: str = "2",
    exits: str = "2",
    extended: bool = False,
) -> str:
    building = build(floors, ",".join(rooms), stairs, exits)
    return starter(title or "A night in the dark", building, players, extended, nodes)


STARTER = Starter(
    _write,
    [
        click.Option(
            ["--floors"],
            type=click.IntRange(1, 99),
            metavar="N",
            help="Floors.  [default: as the rooms need, or 2]",
        ),
        click.Option(
            ["--rooms"],
            multiple=True,
            metavar="RANGES",
            help="Such as 101-106,201-212,2:Lab.  [default: 4 a floor]",
        ),
        click.Option(
            ["--stairs"], default="2", show_default=True, metavar="N|NAMES", help="Such as 1, or east,west."
        ),
        click.Option(
            ["--exits"], default="2", show_default=True, metavar="N|NAMES", help="Such as 3, or front,back."
        ),
        click.Option(["--extended"], is_flag=True, help="Extended play, with clues and the wand."),
    ],
)
