"""Giving things their tags by tapping."""

from typing import Any

from hub.rules.actions import Actions, TaggedId, Uid, Word
from hub.rules.game import ONLY, Game
from hub.rules.rows import Enrolling
from hub.rules.verdict import Input, Verdict, accept, refuse, sentence
from props.uid import is_random, parse

actions = Actions()


@actions.add
def enrolling(
    game: Game[Any],
    on: bool,
    thing: TaggedId | None = None,
    node: Word | None = None,
    replace: bool = False,
    after: TaggedId | None = None,
) -> Verdict:
    """Catch taps as tags: the next for `thing`, or else one for each untagged thing that follows `after`."""
    if not on:
        game.enrolling.remove(ONLY)
        return accept("noted", "Enrolling is switched off.")
    game.enrolling.put(ONLY, Enrolling(thing, node, replace, after))
    if (wanted := awaited(game)) is None:
        game.enrolling.remove(ONLY)
        return accept("noted", "There is nothing more to enrol.")
    return accept("noted", f"Tap the tag for {game.setup.name_of(wanted)}.")


@actions.add
def enrol(game: Game[Any], thing: TaggedId, uid: Uid, replace: bool = False) -> Verdict:
    section, tagged = game.setup.tagged[thing]
    owner = game.setup.tag_owners.get(uid)
    if owner is not None and not (owner == thing and replace):
        return refuse("tag_in_use", f"That tag already belongs to {game.setup.name_of(owner)}. Use another.")
    if is_random(uid):
        return refuse("random_uid", "That is a phone, whose UID is new at each tap. Use a tag.")
    game.edit({section: {thing: {"tags": [uid] if replace else [*tagged.tags, uid]}}})
    if (mode := game.enrolling.get(ONLY)) and (mode.thing == thing or awaited(game) is None):
        game.enrolling.remove(ONLY)
    return accept("enrolled", sentence(f"{game.setup.name_of(thing)} has the tag {uid}."))


def untagged(game: Game[Any]) -> list[str]:
    """The things that need a tag and have none, in print order."""
    tagged = game.setup.tagged
    return [thing for thing in tagged if not tagged[thing][1].tags and game.needs_tag(thing)]


def awaited(game: Game[Any]) -> str | None:
    """The thing whose tag the next tap will be."""
    mode = game.enrolling.get(ONLY)
    if mode is None:
        return None
    things = list(game.setup.tagged)
    if mode.thing is not None:
        return mode.thing if mode.thing in things else None
    skipped = set(things[: things.index(mode.after) + 1] if mode.after in things else ())
    return next((thing for thing in untagged(game) if thing not in skipped), None)


def caught(game: Game[Any], given: Input) -> Input:
    """A tap made while enrolling, as the `enrol` that it means.

    The journal keeps the `enrol`, so that undoing one does not shift the later tags onto other things.
    """
    mode = game.enrolling.get(ONLY)
    if mode is None or given["do"] != "tap" or given.get("uid") is None:
        return given
    if mode.node not in (None, given["node"]) or (thing := awaited(game)) is None:
        return given
    if game.phase == "running" and parse(given["uid"]) in game.setup.tag_owners:
        return given  # Somebody is playing, and gets one tap.
    return {"do": "enrol", "thing": thing, "uid": given["uid"], "replace": mode.replace}
