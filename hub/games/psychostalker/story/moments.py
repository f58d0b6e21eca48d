"""The moments that are worth a sentence. A call for help is real life, and no part of the story."""

from collections.abc import Iterator
from typing import NamedTuple

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.reading import (
    actor,
    bearer_of_wand,
    dropping_zombie,
    last_holder,
    net_changes,
    played,
    stalker_of,
    thrower_of,
)
from hub.games.psychostalker.story.wording import listed, lying_in
from hub.rules.game import ONLY
from hub.rules.tables import Change
from hub.rules.verdict import sentence
from hub.storage.entry import Entry


class Moment(NamedTuple):
    at: float
    kind: str
    text: str
    place: str | None = None
    player: str | None = None
    stalker: str | None = None
    """Who killed, was hit or was slain."""


def moments_in(entry: Entry, game: ChaseRound) -> Iterator[Moment]:
    at = played(game)
    if entry.verdict.code == "started":
        yield Moment(at, "start", f"The round begins in {game.where(game.setup.start)}.", game.setup.start)
    for change in net_changes(entry):
        if change.new is not None and (tell := _TELLERS.get(change.table)):
            for kind, text, place, player in tell(change, entry, game):
                stalker = stalker_of(entry, game) if kind in ("death", "hit") else None
                yield Moment(at, kind, sentence(text), place, player, stalker)
    if entry.verdict.code == "stalker_slain" and game.phase != "over":
        yield _slaying(game, stalker_of(entry, game), "He is slain.")


def _slaying(game: ChaseRound, stalker: str, outcome: str) -> Moment:
    bearer, him = bearer_of_wand(game), game.who(stalker)
    blow = f"{game.who(bearer)} touches {him} with the wand" if bearer else f"The wand touches {him}"
    return Moment(played(game), "slain", f"{blow}. {outcome}", game.people[stalker].at, bearer, stalker)


def ending(game: ChaseRound) -> Moment:
    if game.phase != "over":
        return Moment(played(game), "end", "The round was left here, unfinished.")
    result = game.results.get(ONLY)
    if result and result.winner == "victims" and game.setup.extended:
        if not game.slain:
            return _slaying(game, game.stalker, "The stalker is slain.")
        return _slaying(
            game, max(game.slain, key=lambda him: game.slain[him].t), "The last stalker is slain."
        )
    return Moment(played(game), "end", game.standing())


Told = Iterator[tuple[str, str, str | None, str | None]]
"""The kind, text, place and player of each moment."""


def _person(change: Change, entry: Entry, game: ChaseRound) -> Told:
    player, was, now = change.key, change.old, change.new
    name, role = game.who(player), was.role if was else "gone"
    wand, outside = game.venue.wand, game.venue.outside
    if (role, now.role) == ("victim", "zombie"):
        loot = f", and drops {listed([game.what(prop) for prop in was.holds])}" if was.holds else ""
        by = f" by {game.who(stalker_of(entry, game))}" if game.has_several_stalkers else ""
        yield "death", f"{name} is killed{by} {lying_in(game, now.at)}{loot}.", now.at, player
    elif entry.verdict.code == "escaped" and was and not was.escaped and now.escaped:
        yield "escape", entry.verdict.message, now.at, player
    elif role != now.role:
        told = {
            "gone": "leaves the game",
            "victim": "is alive again" if role == "zombie" else "joins the game",
        }
        yield "turn", f"{name} {told.get(now.role, 'changes sides')}.", now.at, player
    elif role == "victim" and wand and wand in now.holds and was.at in outside and now.at not in outside:
        yield "wand", f"{name} comes back in, with {game.what(wand)}.", now.at, player


def _door(change: Change, entry: Entry, game: ChaseRound) -> Told:
    door, was, now = change.key, change.old, change.new
    if was is None or was.locked == now.locked:
        return
    place = game.venue.there(door)
    if now.locked:
        player = actor(entry, game)
        if was.key and player:
            text = f"{game.who(player)} takes {game.what(was.key)} off {game.which(door)}, which locks again."
        elif player:
            text = f"{game.who(player)} hangs {game.what(now.lock)} on {game.which(door)}."
        else:
            text = f"{game.which(door)} is locked{' again' if was.lock else ''}."
        yield "lock", text, place, player
    elif now.key and (bearer := last_holder(entry, game, now.key)):
        text = f"{game.who(bearer)} unlocks {game.which(door)} with {game.what(now.key)}."
        yield "unlock", text, place, bearer
    elif now.key:
        yield "unlock", f"{game.what(now.key)} unlocks {game.which(door)}.", place, None
    else:
        yield "unlock", f"The lock comes off {game.which(door)}.", place, None


def _prop(change: Change, entry: Entry, game: ChaseRound) -> Told:
    prop, was, now = change.key, change.old, change.new
    kind, what = game.venue.kinds.get(prop), game.what(prop)
    if was is None or kind == "sign" or (was.holder == now.holder and entry.verdict.code != "dropped"):
        return
    zombie = dropping_zombie(entry, game)
    if now.holder and game.people[now.holder].role == "victim" and kind in ("key", "artifact") and not was.on:
        where = f" {lying_in(game, was.at)}" if was.at else ""
        text = f"{game.who(now.holder)} {'finds' if was.at else 'takes'} {what}{where}."
        yield "key" if kind == "key" else "wand", text, was.at, now.holder
    elif zombie and now.at and kind in ("key", "lock", "artifact"):
        text = f"{game.who(zombie)}, a zombie, hides {what} {lying_in(game, now.at)}."
        yield "mischief", text, now.at, zombie


def _retreat(change: Change, entry: Entry, game: ChaseRound) -> Told:
    thrower, struck = thrower_of(entry, game), stalker_of(entry, game)
    stalker, place = game.who(struck), game.people[struck].at
    blow = f"{game.who(thrower)} hits {stalker}" if thrower else f"{stalker} is hit"
    weapon = f" with {game.what(entry.input['prop'].lower())}" if entry.input.get("prop") else ""
    yield "hit", f"{blow}{weapon} {lying_in(game, place)}. The stalker must retreat.", place, thrower


def _reading(change: Change, entry: Entry, game: ChaseRound) -> Told:
    reading = change.new
    if change.old is None and sum(other.clue == reading.clue for other in game.readings.values()) == 1:
        words = f": “{reading.text}”" if reading.text else "."
        text = f"{game.who(reading.player)} is first to read {game.what(reading.clue)}{words}"
        yield "clue", text, game.spots[reading.clue].at, reading.player


_TELLERS = {"people": _person, "doorways": _door, "spots": _prop, "retreat": _retreat, "readings": _reading}
