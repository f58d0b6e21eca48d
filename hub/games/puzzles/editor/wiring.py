"""The editor's actions that tie a puzzle to the room: what solves it, and what follows from solving it.

Nodes and props are given by name. One that the room does not have yet is made on the way.
"""

from hub.games.puzzles.editor.graph import kind_of, puzzle_in
from hub.games.puzzles.model import without_article
from hub.web.editor import Change, Draft
from hub.web.editor.documents import listed, table
from hub.web.editor.parts import Action, Given
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile.cue_parts import SOUNDS
from props.gamefile.fields import Document, free_id, id_from


class _Patch:
    """A merge patch in the making, whose new things get ids that nothing else has."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._taken = draft.ids
        self.sections: Document = {}

    def add(self, section: str, thing: Document) -> str:
        """Add a thing that has a name, and return its id."""
        thing_id = free_id(id_from(without_article(thing["name"])) or section.removesuffix("s"), self._taken)
        self._taken.add(thing_id)
        self.sections.setdefault(section, {})[thing_id] = thing
        return thing_id

    def find_or_add(self, section: str, name: str) -> str:
        """Return the id of the node or prop that has this name or id, whatever its case or article."""
        for thing_id in self._draft.things(section):
            known_as = (thing_id, thing_id.replace("-", " "), self._draft.name_of(section, thing_id))
            if _plain(name) in map(_plain, known_as):
                return thing_id
        return self.add(section, {"role": "station", "name": name} if section == "nodes" else {"name": name})


def add_to_solution(draft: Draft, given: Given) -> Change:
    """Add a `prop` at a `node` to what solves a `puzzle`. Switches take `open` in place of the prop."""
    name, patch = puzzle_in(draft, given, "puzzle"), _Patch(draft)
    puzzle, node_name, prop_name = draft.things("puzzles")[name], _typed(given, "node"), _typed(given, "prop")
    kind = kind_of(puzzle)
    if kind in ("code", "manual"):
        raise InvalidInputError(f"A {kind} puzzle uses no node. Change its kind first.")
    if not node_name or (kind in ("place", "collect") and not prop_name):
        raise InvalidInputError(f"Name the {'prop' if node_name else 'node'} first.")
    node = patch.find_or_add("nodes", node_name)
    prop = patch.find_or_add("props", prop_name) if prop_name and kind != "switches" else None
    keys: Document
    if kind == "place":
        keys = {"put": {node: _with(table(puzzle.get("put")).get(node), prop)}}
    elif kind == "collect":
        keys = {"node": node, "props": _with(puzzle.get("props"), prop)}
    elif kind == "switches":
        keys = {"open": {node: given.get("open") == "open"}}
    else:
        keys = {"steps": [*listed(puzzle.get("steps")), {"node": node} | ({"prop": prop} if prop else {})]}
    made = " and the ".join(section.removesuffix("s") for section in patch.sections)
    said = f"Added {prop_name if prop else node_name}" + (f", and made the {made}" if made else "")
    return Change(patch.sections | {"puzzles": {name: keys}}, said)


def add_output(draft: Draft, given: Given) -> Change:
    """Add an output that the `puzzle` switches on (`end` is "from") or off ("until"), at a `node`'s relay."""
    puzzle, name, patch = puzzle_in(draft, given, "puzzle"), _typed(given, "name"), _Patch(draft)
    if not name or given.get("end") not in ("from", "until"):
        raise InvalidInputError("Give the output a name, and say whether it goes on or off.")
    relay = {"node": patch.find_or_add("nodes", node)} if (node := _typed(given, "node")) else {}
    patch.add("outputs", {"name": name, given["end"]: puzzle} | relay)
    return Change(patch.sections, f"Added {name}")


def add_sound(draft: Draft, given: Given) -> Change:
    """Add a cue that plays a built-in `sound` when the `puzzle` is solved."""
    puzzle, sound, patch = puzzle_in(draft, given, "puzzle"), _typed(given, "sound"), _Patch(draft)
    if sound not in SOUNDS:
        raise InvalidInputError(f"There is no sound {quoted(sound)}. {suggestion(sound, SOUNDS)}")
    name = f"{sound.capitalize()} for {draft.name_of('puzzles', puzzle)}"[:80].rstrip()
    patch.add("cues", {"name": name, "puzzle": puzzle, "sound": sound})
    return Change(patch.sections, f"Added the {sound}")


def _typed(given: Given, key: str) -> str:
    return " ".join(str(given.get(key) or "").split())


def _plain(name: str) -> str:
    return without_article(name).casefold()


def _with(props: object, prop: str | None) -> list[object]:
    return listed(props) if prop in listed(props) else [*listed(props), prop]


ACTIONS: dict[str, Action] = {"solution": add_to_solution, "output": add_output, "sound": add_sound}
