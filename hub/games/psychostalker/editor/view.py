"""What the page of the building shows."""

import textwrap
from collections import defaultdict
from typing import Any

from flask import request

from hub.games.psychostalker.drawing.layout import SIZES, Layout
from hub.games.psychostalker.drawing.sheets import Space, sheets_of
from hub.games.psychostalker.model import Chase
from hub.web.editor import Draft, Status
from hub.web.editor.pages import chosen_thing
from hub.web.markup import counted

LETTERS_A_UNIT = 1.25
UNITS_A_LINE = 2


def context(draft: Draft) -> dict[str, Any]:
    """Return what the Building page shows, for the floor that is asked for or that has the chosen thing."""
    if not isinstance(setup := draft.game, Chase):
        return {"sheet": None}
    layout, chosen = Layout(setup), chosen_thing(draft, ("places", "doors"))
    sheets = {sheet.number: sheet for sheet in sheets_of(layout)}
    things = {n: {it.id for it in sheet.spaces} | {it.id for it in sheet.ways} for n, sheet in sheets.items()}
    wanted = [request.args.get("floor", type=int)]
    wanted += [n for thing in (chosen and chosen[1], setup.start) for n in sheets if thing in things[n]]
    number = next((n for n in wanted if n is not None and n in sheets), layout.numbers[0])
    position = layout.numbers.index(number)
    next_floor = sheets[layout.numbers[position - 1 if position else min(1, len(sheets) - 1)]]
    drawn = set().union(*things.values())
    return drawing(draft, setup) | {
        "sheets": list(sheets.values()),
        "sheet": sheets[number],
        "ghosts": [space for space in next_floor.spaces if space.id not in things[number]],
        "chosen": chosen,
        "cut_off": _cut_off(layout),
        "outside": [place_id for place_id in setup.places if setup.is_outside(place_id)],
        "undrawn": [
            (section, thing_id)
            for section in ("places", "doors")
            for thing_id in draft.things(section)
            if thing_id not in drawn and not setup.is_outside(thing_id)
        ],
        "sizes": SIZES,
    }


def drawing(draft: Draft, setup: Chase) -> dict[str, Any]:
    """Return what the template of a sheet needs."""
    props_at = defaultdict(list)
    for prop in setup.props.values():
        props_at[prop.at].append(prop.kind)
    return {
        "setup": setup,
        "label_lines": _label_lines,
        "props_at": props_at,
        "locks": {prop.on: prop.make for prop in setup.props.values() if prop.kind == "lock"},
        "photos": {
            floor.photo
            for floor in setup.floors.values()
            if floor.photo and (draft.folder / floor.photo).is_file()
        },
    }


def status(draft: Draft) -> Status:
    """Say whether the building has rooms and an exit, and whether every place can be reached."""
    if not isinstance(setup := draft.game, Chase):
        return Status("problem", "Cannot be drawn")
    rooms = sum(place.kind == "room" for place in setup.places.values())
    exits = sum(map(setup.is_exit, setup.doors))
    if not rooms or not exits:
        return Status("todo", "Add an exit" if rooms else "Draw the rooms")
    if cut_off := _cut_off(Layout(setup)):
        return Status("todo", f"{counted(len(cut_off), 'place')} cut off")
    return Status("done", f"{counted(rooms, 'room')}, {counted(exits, 'exit')}")


def _cut_off(layout: Layout) -> list[str]:
    """Return the places inside that nobody can walk to from the start, even with every door open."""
    ahead = [layout.setup.start] if layout.setup.start in layout.inside else []
    reached = set(ahead)
    for here in ahead:
        onward = {place for place in layout.ways[here] if place in layout.inside} - reached
        reached |= onward
        ahead += onward
    return [place_id for place_id in layout.inside if place_id not in reached]


def _label_lines(space: Space) -> tuple[bool, list[str]]:
    """Return whether a place's name runs up the page, and its lines."""
    name, box = space.name.removeprefix("the "), space.box
    longest = max(map(len, name.split()), default=0)
    is_upright = (
        box.height >= 2 * box.width and longest + 2 > box.width * LETTERS_A_UNIT
    ) or box.height >= 3 * box.width
    length, room = (box.height, box.width) if is_upright else (box.width, box.height)
    width, most = max(int((length - 1) * LETTERS_A_UNIT), 3), max(min(room // UNITS_A_LINE - 1, 3), 1)
    return is_upright, textwrap.wrap(name[:1].upper() + name[1:], width, max_lines=most, placeholder="…")
