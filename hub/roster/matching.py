"""Matching a sheet's rows to those whom the game already has, and making the patch."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from hub.roster.kinds import Entry, Reading, SheetKind
from props.errors import quoted
from props.gamefile import GameFile
from props.gamefile.fields import Document, free_id, id_from, numbered

_SAMPLE = re.compile(r"sample-[0-9]+")


def same(name: str) -> str:
    """Return a form that two spellings of one name share. A phone curls the apostrophe in O'Neil."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())


def patch_for(
    game: GameFile, kind: SheetKind, reading: Reading, replace: bool = False, add_only: bool = False
) -> Document:
    """Give each entry its id, and return the patch that adds or updates them.

    Untouched sample players are removed. With `replace`, so is everyone else who has no entry. With
    `add_only`, the entries of those whom the game already has are emptied.
    """
    things = getattr(game, kind.section)
    if kind.prepare:
        kind.prepare(game, reading)
    reading.entries = _merge_repeats(reading, kind)
    reading.entries = _identify(game, kind, reading)
    unstored = {column.key for column in kind.columns if not column.stored}
    patch: Document = {kind.section: {}}
    for entry in reading.entries:
        thing = things.get(entry.id)
        if add_only and thing is not None:
            entry.facts, entry.others = {}, {}
        now = {} if thing is None else thing.model_dump(mode="json", by_alias=True)
        keys = sorted(entry.facts, key=lambda key: key == "tags")
        patch[kind.section][entry.id] = {
            key: entry.facts[key] for key in keys if key not in unstored and now.get(key) != entry.facts[key]
        }
    absent = [thing_id for thing_id in things if thing_id not in patch[kind.section]]
    leaving = [it for it in absent if replace or _is_untouched_sample(game, kind, it)]
    overlay(patch, removal(game, kind, leaving))
    if kind.finish:
        kind.finish(game, reading, patch)
    return patch


def removal(game: GameFile, kind: SheetKind, ids: Iterable[str]) -> Document:
    """Return the patch that removes these, with what goes with them and the cues that are only for them."""
    patch: Document = {}
    gone = dict.fromkeys(ids)
    for thing_id in gone:
        overlay(patch, {kind.section: {thing_id: None}})
        overlay(patch, kind.without(game, thing_id) if kind.without else {})
    for cue_id, cue in game.cues.items() if kind.section == "players" else ():
        if gone.keys() & cue.player:
            # With nobody left, the cue would fire for everybody. It is kept, to be fired by hand.
            by_hand = dict.fromkeys(("player", "verdict", "node", "door"))
            left = [player for player in cue.player if player not in gone]
            overlay(patch, {"cues": {cue_id: {"player": left} if left else by_hand}})
    return patch


def overlay(patch: Document, more: Mapping[str, Any]) -> None:
    """Add one patch to another, in place."""
    for key, value in more.items():
        if value == {}:
            continue
        if isinstance(value, Mapping) and isinstance(patch.setdefault(key, {}), dict):
            overlay(patch[key], value)
        elif not isinstance(value, Mapping):
            patch[key] = value


def _merge_repeats(reading: Reading, kind: SheetKind) -> list[Entry]:
    """Rows with one name and one email address are one person. What was answered later counts."""
    firsts: dict[object, Entry] = {}
    for entry in reading.entries:
        name = entry.facts.get("name", "")
        who = (same(name), entry.email.lower(), entry.id) if entry.email else entry.line
        if (first := firsts.setdefault(who, entry)) is not entry:
            first.facts |= entry.facts
            first.others |= entry.others
            reading.notes.append(
                f"Line {entry.line} has the name and email of line {first.line}, so {name} is one "
                f"{kind.noun}. The later answers count."
            )
    return list(firsts.values())


def _identify(game: GameFile, kind: SheetKind, reading: Reading) -> list[Entry]:
    things = getattr(game, kind.section)
    claimed = {id_from(entry.id) for entry in reading.entries}
    known: dict[str, list[str]] = {}
    for thing_id, thing in things.items():
        if thing_id not in claimed:
            known.setdefault(same(thing.name or thing_id.replace("-", " ")), []).append(thing_id)
    alike: dict[str, list[Entry]] = {}
    for entry in reading.entries:
        alike.setdefault(f"id {id_from(entry.id)}" if entry.id else _name_of(entry), []).append(entry)
    sound = {
        entry.line
        for group in alike.values()
        if _can_tell_apart(group, known.get(_name_of(group[0]), []), things, kind, reading)
        for entry in group
    }
    entries = [entry for entry in reading.entries if entry.line in sound]
    taken = {*claimed, *game.tagged, *things}
    taken |= {it for part in game.SECTIONS if part not in ("nodes", "cues") for it in getattr(game, part)}
    # Those whom the game knows by their email choose first.
    for entry in sorted(entries, key=lambda it: not _by_email(it, known.get(_name_of(it), []), things)):
        matches, thing_id = known.get(_name_of(entry), []), id_from(entry.id)
        if thing_id not in things and matches:
            matches.remove(thing_id := _by_email(entry, matches, things) or matches[0])
        elif not thing_id:
            wanted = id_from(entry.facts.get("name", ""))
            thing_id = free_id(wanted, taken) if wanted else next(numbered(kind.noun, taken))
        taken.add(thing_id)
        entry.id = thing_id
    return entries


def _name_of(entry: Entry) -> str:
    return same(entry.facts.get("name", ""))


def _by_email(entry: Entry, matches: list[str], things: Mapping[str, Any]) -> str | None:
    emails = ((it, getattr(things[it], "email", None) or "") for it in matches if entry.email)
    return next((it for it, email in emails if email.lower() == entry.email.lower()), None)


def _can_tell_apart(
    group: list[Entry], matches: list[str], things: Mapping[str, Any], kind: SheetKind, reading: Reading
) -> bool:
    """Check the rows that share an id or a name, and add a problem or a note if they need one."""
    first, name = group[0], group[0].facts.get("name", "")
    if first.id and not id_from(first.id):
        faults = [
            f"line {entry.line}: id: {quoted(entry.id)} has no Latin letter or digit. "
            "Write an id such as ana-2, or none."
            for entry in group
        ]
    elif len(group) > 1 and (first.id or (kind.section == "players" and not all(it.email for it in group))):
        faults = [
            f"line {entry.line}: {quoted(entry.id or entry.facts['name'])} is on line {first.line} too. "
            "Leave one row out, or tell them apart by their names, their emails or an id column."
            for entry in group[1:]
        ]
    elif (
        len(matches) > len(group) and not first.id and not all(_by_email(it, matches, things) for it in group)
    ):
        faults = [
            f"line {first.line}: the game has several {kind.section} named {quoted(name)}: "
            f"{', '.join(matches[:5])}. Add an id column."
        ]
    else:
        faults = []
        if len(group) > 1 and kind.section == "players":
            lines = " and ".join(str(entry.line) for entry in group[:10])
            reading.notes.append(
                f"Lines {lines} are each {name}, with different emails, so they are different people. "
                "Add an initial or a nickname, or their badges will look alike."
            )
    reading.problems += faults
    return not faults


def _is_untouched_sample(game: GameFile, kind: SheetKind, thing_id: str) -> bool:
    """Whether this is a player whom `pfahler new` made up, with no tag and nothing of anybody's making."""
    if kind.section != "players" or not _SAMPLE.fullmatch(thing_id):
        return False
    player = game.players[thing_id]
    owned = [
        (owned_id, thing)
        for section in game.SECTIONS
        for owned_id, thing in getattr(game, section).items()
        if getattr(thing, "owner", None) == thing_id
    ]
    is_untouched = player.name == f"Sample {thing_id[7:]}" and not player.tags
    return is_untouched and all("sample-" in it and not getattr(thing, "tags", ()) for it, thing in owned)
