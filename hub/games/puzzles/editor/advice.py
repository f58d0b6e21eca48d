"""Which fields a puzzle has, what its findings say in the editor, and how one press mends them."""

from dataclasses import replace

from hub.games.puzzles.editor.graph import after_of, kind_of, outline
from hub.games.puzzles.model import KEYS_OF_KIND
from hub.games.puzzles.rules.graph import circles
from hub.web.editor import Draft, Finding, Fix
from hub.web.editor.documents import table
from props.gamefile.fields import Document

KIND_WITH = {key: kind for kind, keys in KEYS_OF_KIND.items() for key in keys}
TO_FILL_IN = {
    "put": "Say which prop lies on which node.",
    "open": "Add each node whose switch counts.",
    "steps": "Add the steps, in order.",
    "node": "Name the node where the props are tapped.",
    "props": "Add the props that count.",
    "answers": "Type the answer.",
}


def applies(section: str, thing: Document, key: str) -> bool:
    """Return whether a key belongs on this thing's form. A puzzle has only its own kind's keys."""
    return section != "puzzles" or KIND_WITH.get(key) in (None, kind_of(thing))


def new_thing(draft: Draft, section: str) -> Document:
    """Return the keys with which a new node or output begins."""
    if section == "outputs" and (puzzles := list(draft.things("puzzles"))):
        return {"from": puzzles[-1]}
    return {"role": "station"} if section == "nodes" else {}


def advise(draft: Draft, finding: Finding) -> Finding:
    """Reword a finding for the forms, and give it a button if one press can mend it."""
    if finding.code == "no_puzzles":
        message = "The room needs a puzzle that is not optional. Add one."
        if not draft.things("puzzles"):
            message = "Begin with the room’s first puzzle: choose its kind, and give it a name."
        return replace(finding, about=("puzzles",), message=message)
    if finding.severity == "fault" and finding.about[:1] == ("puzzles",) and len(finding.about) == 3:
        return _plainer(draft, finding)
    if finding.about[:1] != ("puzzles",) or len(finding.about) != 3:
        return finding
    return replace(finding, fix=_fix(draft, finding.code, str(finding.about[1]), str(finding.about[2])))


def _plainer(draft: Draft, finding: Finding) -> Finding:
    """Reword a fault whose message shows how to write the key in the file."""
    _, name, key = map(str, finding.about)
    thing = draft.things("puzzles").get(name, {})
    if not applies("puzzles", thing, key):
        fix = Fix("Take it out", {"puzzles": {name: {key: None}}})
        return replace(finding, message=f"This is for a {KIND_WITH[key]} puzzle.", fix=fix)
    if key in TO_FILL_IN and not thing.get(key):
        return replace(finding, message=TO_FILL_IN[key])
    if key == "put" and (bare := [node for node, props in table(thing[key]).items() if not props]):
        return replace(finding, message=f"Tick the props that lie on {draft.name_of('nodes', bare[0])}.")
    return finding


def _fix(draft: Draft, code: str, name: str, key: str) -> Fix | None:
    thing, room = draft.things("puzzles")[name], outline(draft)
    if code == "circular":
        first = next(ring[1 % len(ring)] for ring in circles(room) if ring[0] == name)
        after = [other for other in after_of(thing) if other != first]
        return Fix(f"Do not wait for “{room.title_of(first)}”", {"puzzles": {name: {"after": after or None}}})
    if code == "not_optional":
        return Fix("Make it required", {"puzzles": {name: {"optional": None}}})
    if (code, key) == ("impossible", "count"):
        return Fix("Ask for all of them", {"puzzles": {name: {"count": None}}})
    return None
