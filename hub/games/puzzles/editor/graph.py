"""The page on which puzzles are added, and joined by arrows."""

from typing import Any, cast

from flask import request

from hub.games.puzzles.model import KEYS_OF_KIND, Output, Puzzle, Room, without_article
from hub.games.puzzles.rules.graph import with_forerunners
from hub.games.puzzles.rules.solution import in_words
from hub.games.puzzles.tryout import try_out_context
from hub.games.puzzles.web.layout import graph_of
from hub.web.editor import Change, Draft, Status
from hub.web.editor.documents import listed
from hub.web.editor.pages import chosen_thing
from hub.web.editor.parts import Action, Given
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile.cue_parts import SOUNDS
from props.gamefile.fields import Document, free_id, id_from

KINDS = {
    "place": "Props lie on readers",
    "switches": "Lids are open or closed",
    "sequence": "Taps and presses, in order",
    "collect": "Enough props are tapped",
    "code": "A word is typed",
    "manual": "You say when",
}


def outline(draft: Draft) -> Room:
    """Return the puzzles with their arrows and outputs alone.

    Any file that can be read has one, faults or not.
    """
    things = draft.things("puzzles")
    puzzles = {
        name: Puzzle.model_construct(
            name=str(thing.get("name", "")).strip() or None,
            kind=cast(Any, kind_of(thing)),
            optional=thing.get("optional") is True,
            after=tuple(first for first in after_of(thing) if first in things),
        )
        for name, thing in things.items()
    }
    outputs = {
        name: Output.model_construct(from_=_id(thing.get("from")), until=_id(thing.get("until")))
        for name, thing in draft.things("outputs").items()
    }
    return Room.model_construct(format=1, rules="puzzles", puzzles=puzzles, outputs=outputs)


def kind_of(thing: Document) -> str:
    """Return a puzzle's kind as the file has it, or `manual` if that is no kind."""
    return kind if (kind := _id(thing.get("kind"))) in KEYS_OF_KIND else "manual"


def after_of(thing: Document) -> list[str]:
    """Return the ids in a puzzle's `after`, each once."""
    return list(dict.fromkeys(map(_id, listed(thing.get("after")))))


def context(draft: Draft) -> dict[str, Any]:
    """Return what the page of the graph needs."""
    room, found = outline(draft), chosen_thing(draft, ["puzzles"])
    chosen = found[1] if found else None
    return {
        "room": room,
        "graph": graph_of(room),
        "kinds": KINDS,
        "chosen": chosen,
        "solution": _solution(draft, chosen) if chosen else None,
        "cues": [name for name, cue in draft.things("cues").items() if chosen in listed(cue.get("puzzle"))],
        "sounds": SOUNDS,
    }


def _solution(draft: Draft, puzzle: str) -> str | None:
    """Return a puzzle's solution in words, or None while its form has a fault."""
    room = draft.game
    if not isinstance(room, Room) or puzzle not in room.puzzles:
        return None
    has_fault = any(finding.severity == "fault" for finding in draft.findings_at("puzzles", puzzle))
    return None if has_fault else in_words(room, puzzle)


def status(draft: Draft) -> Status:
    """Return how far the step “Puzzles” has come."""
    count = len(draft.things("puzzles"))
    return Status("done", str(count)) if count else Status("todo", "None yet")


def try_out(draft: Draft) -> dict[str, Any]:
    """Return what the page “Try it” needs, or nothing while the file has faults."""
    if not draft.is_valid:
        return {}
    room = cast(Room, draft.game)
    return {**try_out_context(room, request.args), "graph": graph_of(room)}


def add_puzzle(draft: Draft, given: Given) -> Change:
    """Add a puzzle with a `name` and a `kind`, which opens `after` another if that is given."""
    name, kind = " ".join(str(given.get("name", "")).split()), str(given.get("kind"))
    if not name:
        raise InvalidInputError("Give the puzzle a name first.")
    if kind not in KINDS:
        raise InvalidInputError(f"There is no kind {quoted(kind)}. {suggestion(kind, KINDS)}")
    puzzle: Document = {"name": name, "kind": kind}
    if given.get("after"):
        puzzle["after"] = [puzzle_in(draft, given, "after")]
    puzzle_id = free_id(id_from(without_article(name)) or "puzzle", draft.ids)
    return Change({"puzzles": {puzzle_id: puzzle}}, f"Added {name}", ("puzzles", puzzle_id))


def link(draft: Draft, given: Given) -> Change:
    """Have the puzzle `then` open only after `first`."""
    first, then, room = puzzle_in(draft, given, "first"), puzzle_in(draft, given, "then"), outline(draft)
    one, other = room.title_of(first), room.title_of(then)
    if then in with_forerunners(room, [first]):
        raise InvalidInputError(f"“{one}” needs “{other}” solved first, so that arrow would make a circle.")
    after = dict.fromkeys([*after_of(draft.things("puzzles")[then]), first])
    return Change({"puzzles": {then: {"after": list(after)}}}, f"“{other}” opens after “{one}”")


def unlink(draft: Draft, given: Given) -> Change:
    """Take away the arrow from `first` to `then`."""
    first, then, room = puzzle_in(draft, given, "first"), puzzle_in(draft, given, "then"), outline(draft)
    after = [other for other in after_of(draft.things("puzzles")[then]) if other != first]
    said = f"“{room.title_of(then)}” no longer waits for “{room.title_of(first)}”"
    return Change({"puzzles": {then: {"after": after or None}}}, said)


def _id(value: object) -> str:
    return str(value or "").strip().lower()


def puzzle_in(draft: Draft, given: Given, key: str) -> str:
    """Return the puzzle that was sent as `key`. Raises InvalidInputError if the room does not have it."""
    if (name := str(given.get(key))) not in draft.things("puzzles"):
        raise InvalidInputError(f"There is no puzzle {quoted(name)}. If it was removed, Undo brings it back.")
    return name


ACTIONS: dict[str, Action] = {"puzzle": add_puzzle, "link": link, "unlink": unlink}
