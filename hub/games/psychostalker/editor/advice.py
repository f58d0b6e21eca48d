"""Where each of the set-up check's findings is shown in the editor, and the press that mends it."""

from collections.abc import Callable
from dataclasses import replace

from hub.games.psychostalker.cast import equip
from hub.games.psychostalker.editor.planning import key_for, lock_for_exit
from hub.games.psychostalker.editor.things import chase_of
from hub.games.psychostalker.model import Chase
from hub.web.editor import Draft, Finding, Fix
from hub.web.editor.parts import Keys
from props.gamefile.fields import free_id

REPLAN = Fix("Hide everything afresh", action="plan")


def advise(draft: Draft, finding: Finding) -> Finding:
    """Return a chase's finding with the thing that it is about, and a fix if one press can mend it."""
    if finding.severity == "fault":
        return _fault(draft, finding)
    adviser = _ADVISERS.get(finding.code)
    return adviser(draft, chase_of(draft), finding) if adviser else finding


def _said(finding: Finding, about: Keys, fix: Fix | None = None, advice: str = "") -> Finding:
    """Replace the finding's last sentence, which says what to type, with a button or with `advice`."""
    fault = finding.message.rpartition(". ")[0] or finding.message.removesuffix(".")
    return replace(finding, about=about, fix=fix, message=f"{fault}. {advice}".strip())


def _fault(draft: Draft, finding: Finding) -> Finding:
    section, thing_id, key = (*map(str, finding.about), "", "", "")[:3]
    thing = draft.things(section).get(thing_id, {}) if section in draft.sections else {}
    if (section, key) == ("props", "make") and "make" not in thing:
        return replace(finding, message="A key opens the locks of its make. Give it one, such as brass.")
    if (section, key) == ("props", "on") and "at" in thing and "on" in thing:
        fix = Fix("Keep it on the door", {"props": {thing_id: {"at": None}}})
        return replace(finding, message="It is both hidden at a place and hung on a door.", fix=fix)
    if (section, key) == ("nodes", "") and thing.get("role") == "door":
        message = (
            "To give a door a node, choose that door in Building, and tick “A node stands at this door”."
        )
        return replace(finding, message=message, fix=Fix("Remove this node", {"nodes": {thing_id: None}}))
    return finding


def _stalkers(_draft: Draft, setup: Chase, finding: Finding) -> Finding:
    roles = {player_id: player.role for player_id, player in setup.players.items()}
    stalkers = [player for player, role in roles.items() if role == "stalker"]
    victims = [player for player, role in roles.items() if role == "victim"]
    if len(stalkers) > setup.house.stalkers:
        fix = Fix(f"Play with {len(stalkers)} stalkers", {"house": {"stalkers": len(stalkers)}})
    elif victims:
        fix = Fix(
            f"Make {setup.name_of(victims[0])} a stalker", {"players": {victims[0]: {"role": "stalker"}}}
        )
    else:
        return _said(finding, ("players",), advice="The first player whom you add is the stalker.")
    return _said(finding, ("players",), fix)


def _exit_unlocked(draft: Draft, setup: Chase, finding: Finding) -> Finding:
    door = str(finding.about[1]) if finding.about[1:] else ""
    if door not in setup.doors or any(prop.on == door for prop in setup.props.values()):
        return replace(finding, fix=REPLAN)
    return _said(finding, ("doors", door), Fix("Hang a lock on it", lock_for_exit(draft, door)))


def _no_key(_draft: Draft, setup: Chase, finding: Finding) -> Finding:
    locks = {it: prop.make for it, prop in setup.props.items() if prop.kind == "lock" and prop.make}
    named = (it for it in locks if f"fits {setup.name_of(it, 'props')}." in finding.message)
    if (lock := next(named, None)) is None:
        return finding
    return _said(finding, ("props", lock), Fix("Add its key", {"props": key_for(setup, locks[lock])}))


def _wand(_draft: Draft, setup: Chase, finding: Finding) -> Finding:
    wand = next((it for it, prop in setup.props.items() if prop.kind == "artifact"), None)
    outside = [place for place in setup.places if setup.is_outside(place)]
    if not outside:
        return _said(finding, ("props",), advice="Draw an exit first.")
    patch = {"props": {wand or free_id("wand", setup.tagged): {"kind": "artifact", "at": outside[-1]}}}
    label = f"Hide the wand at {setup.name_of(outside[-1], 'places')}"
    return _said(finding, ("props", wand) if wand else ("props",), Fix(label, patch))


def _no_clues(_draft: Draft, setup: Chase, finding: Finding) -> Finding:
    clue = {free_id("clue", setup.tagged): {"kind": "clue", "at": setup.start}}
    return _said(finding, ("props",), Fix("Add a clue", {"props": clue}))


_ADVISERS: dict[str, Callable[[Draft, Chase, Finding], Finding]] = {
    "one_stalker": _stalkers,
    "no_victims": lambda _, __, it: _said(it, ("players",), advice="Add at least one more player."),
    "too_few_weapons": lambda _, setup, it: _said(it, ("props",), Fix("Add the weapons", equip(setup))),
    "no_sign": lambda _, setup, it: _said(it, ("props",), Fix("Add the exit signs", equip(setup))),
    "no_exit": lambda _, __, it: _said(
        it, ("doors",), advice="Take the Exit tool, and point at an outer wall."
    ),
    "exit_unlocked": _exit_unlocked,
    "no_key": _no_key,
    "irretrievable": lambda _, __, it: replace(it, fix=REPLAN),
    "key_trap": lambda _, __, it: _said(it, it.about, REPLAN),
    "trap": lambda _, __, it: _said(it, it.about, REPLAN, "Turn that door round, or move its lock."),
    "no_artifact": _wand,
    "artifact_inside": _wand,
    "no_clues": _no_clues,
    "blank_clue": lambda _, __, it: _said(it, it.about, advice="Write what each clue says."),
    "no_retreat": lambda _, __, it: replace(it, about=("places",)),
    "all_head_start": lambda _, __, it: _said(it, ("house", "head_start_s"), advice="Both are in seconds."),
}
