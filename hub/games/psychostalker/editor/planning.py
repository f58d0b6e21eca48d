"""The step that stocks a building with keys, locks and weapons, and hides them."""

import secrets
from contextlib import closing
from typing import Any

from hub.games.psychostalker.cast import equip
from hub.games.psychostalker.drawing.layout import Layout
from hub.games.psychostalker.drawing.sheets import sheets_of
from hub.games.psychostalker.editor.things import chase_of
from hub.games.psychostalker.editor.view import drawing
from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.plan import USUAL_DEPTH, fair, make_plan
from hub.games.psychostalker.plan.hiding import hiding_list
from hub.games.psychostalker.rules.venue import venue_of
from hub.web.editor import Change, Draft, Status
from hub.web.editor.parts import Action, Given, Work
from hub.web.markup import counted
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import validate
from props.gamefile.edits import diff, merge
from props.gamefile.fields import Document, free_id, id_from

MAKES = ("gold", "silver", "bronze", "iron", "copper")
SEEDS = 100_000


def lock_for_exit(draft: Draft, door_id: str) -> Document:
    """Return a patch that hangs a lock like the other exits', and lays a key at the start if none fits it."""
    setup = chase_of(draft)
    exits = set(filter(setup.is_exit, setup.doors))
    make = next((prop.make for prop in setup.props.values() if prop.on in exits and prop.make), MAKES[0])
    lock = {free_id(f"lock-{door_id[:54]}", draft.ids): {"kind": "lock", "make": make, "on": door_id}}
    return {"props": lock | key_for(setup, make)}


def key_for(setup: Chase, make: str) -> Document:
    """Return a new key of this make by its id, or nothing if there is one."""
    if any(prop.kind == "key" and prop.make == make for prop in setup.props.values()):
        return {}
    return {
        free_id(f"key-{id_from(make) or 'new'}", setup.tagged): {
            "kind": "key",
            "make": make,
            "at": setup.start,
        }
    }


def plan(draft: Draft, given: Given) -> Change:
    """Hide everything afresh, with as many keys in a row as were asked for and as the building allows."""
    setup, asked = _plannable(draft), str(given.get("depth", USUAL_DEPTH))
    if asked not in map(str, range(1, len(MAKES) + 1)):
        raise InvalidInputError(f"depth: give a whole number from 1 to {len(MAKES)}.")
    for depth in range(int(asked), 0, -1):
        stocked = _stocked(setup, depth)
        try:
            made = make_plan(stocked, secrets.randbelow(SEEDS), depth)
        except PfahlerError as error:
            if depth == 1:
                raise InvalidInputError(*error.problems) from None
        else:
            break
    notes = list(made.notes)
    if depth < int(asked):
        notes.insert(
            0, f"This building has room for {counted(depth, 'key')} in a row. For more, add rooms with doors."
        )
    planned = {"notes": notes, "depth": int(asked), "parts": _parts(stocked)}
    patch = diff(setup.document(), merge(stocked.document(), made.patch))
    said = "Hid everything afresh" if draft.notes.get("plan") else "Hid everything"
    return Change(patch, said, notes={"plan": planned})


def find_fair(draft: Draft, _given: Given) -> Change:
    """Search for the hiding places, stalkers and head start with which each side wins half the rounds."""
    return Change({}, "Trying set-ups with simulated players", work=_search(_plannable(draft)))


def _search(setup: Chase) -> Work:
    stocked = _stocked(setup, USUAL_DEPTH)
    with closing(fair.search(stocked, seed=secrets.randbelow(SEEDS), gently=True)) as searching:
        for step in searching:
            yield _as_change(setup, step) if isinstance(step, fair.Fair) else step


def _as_change(setup: Chase, found: fair.Fair) -> Change:
    choice, report = found.choice, found.report
    outcome = (
        f"With {counted(choice.stalkers, 'stalker')}, {counted(choice.depth, 'key')} in a row and a head "
        f"start of {choice.head_start_s} seconds, simulated victims won "
        f"{report['wins']['victims']['share']:.0%} of {report['games']} rounds."
    )
    notes = [outcome if found.is_near else f"{outcome} No set-up came nearer to half.", *found.plan.notes]
    planned = {"notes": notes, "depth": choice.depth, "parts": _parts(found.setup)}
    return Change(
        diff(setup.document(), found.setup.document()), "Found a fair game", notes={"plan": planned}
    )


def _plannable(draft: Draft) -> Chase:
    draft.valid_game()
    if not any(map((setup := chase_of(draft)).is_exit, setup.doors)):
        raise InvalidInputError("The building has no exit yet. Draw one first.")
    return setup


def add_nodes(draft: Draft, _given: Given) -> Change:
    """Give a node to each locked door that has none."""
    doors = _locked_without_node(chase_of(draft))
    return Change(
        {"nodes": {door: {"role": "door"} for door in doors}}, f"Added {counted(len(doors), 'node')}"
    )


def context(draft: Draft) -> dict[str, Any]:
    """Return what the Plan page shows: the hiding list, and the floors with its stops."""
    facts = {"planned": draft.notes.get("plan"), "depths": range(1, len(MAKES) + 1), "usual": USUAL_DEPTH}
    if not draft.is_valid:
        return facts | {"stops": []}
    setup = chase_of(draft)
    stops = hiding_list(setup, venue_of(setup).as_filed()).hide
    return {
        **facts,
        **drawing(draft, setup),
        "stops": stops,
        "numbers": {stop.place: number for number, stop in enumerate(stops, 1)},
        "sheets": [sheet for sheet in sheets_of(Layout(setup))[::-1] if sheet.spaces],
        "bare_doors": _locked_without_node(setup),
    }


def status(draft: Draft) -> Status:
    """Say whether the game has a plan, and whether that was made for the game as it now is."""
    planned, setup = draft.notes.get("plan"), draft.game
    makes = len(_makes(setup)) if isinstance(setup, Chase) else 0
    if not isinstance(setup, Chase) or not makes or (makes == 1 and not planned):
        return Status("todo", "Not planned yet")
    if planned and planned.get("parts") != _parts(setup):
        return Status("todo", "Changed since")
    return Status("done", f"{counted(makes, 'key')} to find")


def _makes(setup: Chase) -> list[str]:
    return list(
        dict.fromkeys(prop.make for prop in setup.props.values() if prop.kind == "lock" and prop.make)
    )


def _parts(setup: Chase) -> list[str]:
    """Return the ids of the places, doors and props, to tell later whether a plan is out of date."""
    return sorted(
        [*setup.places, *setup.doors, *(p for p, prop in setup.props.items() if prop.kind != "sign")]
    )


def _locked_without_node(setup: Chase) -> list[str]:
    hung = (prop.on for prop in setup.props.values() if prop.kind == "lock")
    return [door for door in hung if door and door not in setup.nodes]


def _stocked(setup: Chase, depth: int) -> Chase:
    """Return the game with the weapons, signs, locks and keys that it lacks for a plan of this depth."""
    makes, props = _makes(setup), dict(equip(setup).get("props", {}))
    new = [make for make in MAKES if make not in makes][: max(depth - len(makes), 0)]
    locks = sum(prop.kind == "lock" for prop in setup.props.values()) + len(new)
    lacking = sum(map(setup.is_exit, setup.doors)) + depth - 1 - locks
    for make in [*new, *[[*makes, *new][0]] * lacking]:
        props[free_id(f"lock-{id_from(make) or 'new'}", {*setup.tagged, *props})] = {
            "kind": "lock",
            "make": make,
        }
    for make in [*makes, *new]:
        props |= key_for(setup, make)
    stocked = validate(merge(setup.document(), {"props": props}), "The game")
    assert isinstance(stocked, Chase)
    return stocked


ACTIONS: dict[str, Action] = {"plan": plan, "fair": find_fair, "add-nodes": add_nodes}
