"""Giving things their tags by tapping."""

from typing import Annotated, Any

from pydantic import Field

from hub.rules.actions import Actions, TaggedId, Uid, Word
from hub.rules.game import ONLY, Game
from hub.rules.rows import Enrolling
from hub.rules.verdict import Input, Verdict, accept, refuse, sentence
from props.errors import InvalidInputError
from props.uid import is_random, parse

TagNumber = Annotated[int, Field(ge=1)]
"""One of a thing's tags, counted from 1. A host names it so, since he may not see its UID."""

actions = Actions()


def _check_lost_tag(
    game: Game[Any], instead_of: int | None = None, thing: str | None = None, **_: object
) -> None:
    if instead_of is None:
        return
    if thing is None:
        raise InvalidInputError("thing: say whose tag is lost.")
    if instead_of > len(game.setup.tagged[thing][1].tags):
        name = game.setup.name_of(thing)
        raise InvalidInputError(f"instead_of: {name} has no tag {instead_of}. Choose the lost tag again.")


@actions.add_checked(_check_lost_tag)
def enrolling(
    game: Game[Any],
    on: bool,
    thing: TaggedId | None = None,
    node: Word | None = None,
    replace: bool = False,
    after: TaggedId | None = None,
    instead_of: TagNumber | None = None,
) -> Verdict:
    """Take taps as tags: the next for `thing`, or else one for each untagged thing that follows `after`.

    With `instead_of`, the next tap takes the place of that one of the thing's tags.
    """
    if not on:
        game.enrolling.remove(ONLY)
        return accept("noted", "Enrolling is switched off.")
    game.enrolling.put(ONLY, Enrolling(thing, node, replace, after, instead_of))
    if (wanted := awaited(game)) is None:
        game.enrolling.remove(ONLY)
        return accept("noted", "There is nothing more to enrol.")
    return accept("noted", f"Tap the tag for {game.setup.name_of(wanted)}.")


@actions.add_checked(_check_lost_tag)
def enrol(
    game: Game[Any], thing: TaggedId, uid: Uid, replace: bool = False, instead_of: TagNumber | None = None
) -> Verdict:
    """Give a thing one more tag; or with `replace` only this one; or this one `instead_of` another."""
    section, tagged = game.setup.tagged[thing]
    owner = game.setup.tag_owners.get(uid)
    lost = dict(enumerate(tagged.tags, 1)).get(instead_of or 0)
    if owner is not None and not (owner == thing and (replace or uid == lost)):
        own = game.setup.tagged[owner][1].tags
        which = f", as tag {own.index(uid) + 1} of {len(own)}" if instead_of and len(own) > 1 else ""
        return refuse(
            "tag_in_use", f"That tag already belongs to {game.setup.name_of(owner)}{which}. Use another."
        )
    if is_random(uid):
        return refuse("random_uid", "That is a phone, whose UID is new at each tap. Use a tag.")
    if lost:
        tags = [uid if tag == lost else tag for tag in tagged.tags]
    else:
        tags = [uid] if replace else [*tagged.tags, uid]
    game.edit({section: {thing: {"tags": tags}}})
    if (mode := game.enrolling.get(ONLY)) and (mode.thing == thing or awaited(game) is None):
        game.enrolling.remove(ONLY)
    return accept("enrolled", sentence(f"{game.setup.name_of(thing)} has the tag {uid}."))


def untagged(game: Game[Any]) -> list[str]:
    """Return the things that need a tag and have none, in print order."""
    tagged = game.setup.tagged
    return [thing for thing in tagged if not tagged[thing][1].tags and game.needs_tag(thing)]


def awaited(game: Game[Any]) -> str | None:
    """Return the thing whose tag the next tap will be."""
    mode = game.enrolling.get(ONLY)
    if mode is None:
        return None
    things = list(game.setup.tagged)
    if mode.thing is not None:
        return mode.thing if mode.thing in things else None
    skipped = set(things[: things.index(mode.after) + 1] if mode.after in things else ())
    return next((thing for thing in untagged(game) if thing not in skipped), None)


def caught(game: Game[Any], given: Input) -> Input:
    """Return a tap made while enrolling, as the `enrol` that it means.

    The journal keeps the `enrol`, so that undoing one does not shift the later tags onto other things.
    """
    mode = game.enrolling.get(ONLY)
    if mode is None or given["do"] != "tap" or given.get("uid") is None:
        return given
    if mode.node not in (None, given["node"]) or (thing := awaited(game)) is None:
        return given
    if game.phase == "running" and parse(given["uid"]) in game.setup.tag_owners:
        return given  # Somebody is playing, and gets one tap.
    enrolment = {"do": "enrol", "thing": thing, "uid": given["uid"], "replace": mode.replace}
    return enrolment | ({"instead_of": mode.instead_of} if mode.instead_of else {})
