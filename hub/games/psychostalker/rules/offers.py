"""What a phone offers: at a scanned prop, door, place or badge, and with nothing scanned.

An offer is put to the rules first only where the player stands before the thing. A list that was
filtered by what lies elsewhere would give that away.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hub.games.psychostalker.rules import state
from hub.games.psychostalker.rules.carrying import zombie_cannot_take
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.permissions import codes_needed
from hub.games.psychostalker.rules.views import player_of, sees_all
from hub.rules.verdict import Input, sentence
from hub.rules.viewer import ForbiddenError, Viewer

MOST_DOORS_REMEMBERED = 3


class Offer(NamedTuple):
    label: str
    input: Input
    field: str | None = None
    """A field that the player must still fill, with one of `choices`."""
    choices: Mapping[str, str] | None = None
    """Ids and their names, the likeliest first."""
    row: tuple[str, str] | None = None
    """The table and key of a row that must still be as it is when the offer is taken up."""

    @property
    def needs(self) -> list[str]:
        """The things whose printed codes must be sent with the input."""
        return codes_needed(self.input)


def offers(
    game: ChaseRound, viewer: Viewer, scanned: str | None = None, earlier: str | None = None
) -> list[Offer]:
    """Return what a viewer may do now.

    `scanned` names the scanned thing as its code does, such as `doors/exit-east`. `earlier` is the scan
    before it.
    """
    section, thing = _named(game, scanned)
    earlier_section, carried = _named(game, earlier)
    prop = carried if earlier_section == "props" and game.venue.kinds[carried] != "sign" else None
    player = player_of(game, viewer)
    if viewer.role == "gm" or game.phase == "setup":
        proposed = _placings(game, section, thing, prop)
    elif player is None or not game.in_play(player) or (scanned and not thing):
        return []
    elif scanned is None:
        return list(_standing(game, player))
    else:
        proposed = _at_scan(game, player, section, thing, prop)
    trial = game.copy()
    return [offer for offer in proposed if _is_allowed(trial, viewer, offer, thing)]


def sight(game: ChaseRound, viewer: Viewer, scanned: str) -> state.Json | None:
    """Return what someone sees who stands before a thing, or None if this round has no such thing."""
    section, thing = _named(game, scanned)
    if not thing:
        return None
    seen: state.Json = {"section": section, "id": thing, "name": game.venue.name(thing, section)}
    player = player_of(game, viewer)
    if section == "props":
        seen |= state.held(game, thing)
    elif section == "doors" and (sees_all(game, viewer) or (player and not game.cannot_act(player))):
        lock = game.doorways[thing].lock
        seen |= {"locked": game.doorways[thing].locked, "make": game.venue.makes[lock] if lock else None}
    return seen


def _named(game: ChaseRound, scanned: str | None) -> tuple[str, str]:
    section, _, thing = (scanned or "").partition("/")
    known = section in ("props", "doors", "places", "players") and thing in getattr(game.setup, section)
    return (section, thing) if known else ("", "")


def _is_allowed(trial: ChaseRound, viewer: Viewer, offer: Offer, here: str) -> bool:
    try:
        given = trial.permit(viewer, offer.input, frozenset(offer.needs))
    except ForbiddenError:
        return False
    if offer.field or given.get("door", here) != here:
        return True
    verdict = trial.would(given)
    return verdict.ok and verdict.code != "already_open"


def _at_scan(game: ChaseRound, player: str, section: str, thing: str, earlier: str | None) -> Iterator[Offer]:
    if game.phase != "running":
        return
    if section == "props":
        yield from _at_prop(game, player, thing)
    elif section == "doors":
        yield from _at_door(game, player, thing, earlier)
    elif section == "places":
        yield Offer(f"I am at {game.where(thing)}", {"do": "arrive", "player": player, "at": thing})
        for prop in _in_hand(game, player, earlier):
            if thing not in _opened_by(game, player, prop):
                yield Offer(f"Leave {game.what(prop)} here", _leave(game, player, prop) | {"at": thing})
    elif thing != player:
        yield from _at_badge(game, player, thing)


def _at_prop(game: ChaseRound, player: str, prop: str) -> Iterator[Offer]:
    kind, person = game.venue.kinds[prop], game.people[player]
    if kind == "clue":
        yield Offer(f"Read {game.what(prop)}", {"do": "read", "player": player, "prop": prop})
    if kind == "key" and not zombie_cannot_take(game, player, prop):
        seen = [s for s in game.sightings.values() if s.player == player and s.make == game.venue.makes[prop]]
        for sighting in sorted(seen, key=lambda s: (-s.t, s.door))[:MOST_DOORS_REMEMBERED]:
            yield Offer(
                f"Unlock {game.which(sighting.door)}", {"do": "attach", "prop": prop, "door": sighting.door}
            )
    take = {"do": "take", "player": player, "prop": prop}
    if prop not in person.holds:
        yield Offer(f"Take {game.what(prop)}", take)
    if game.copy().would(take).ok:
        yield from _leavings(game, player, prop)


def _at_door(game: ChaseRound, player: str, door: str, earlier: str | None) -> Iterator[Offer]:
    venue, in_hand = game.venue, _in_hand(game, player, earlier)
    for key in (prop for prop in in_hand if venue.kinds[prop] == "key"):
        yield Offer(f"Unlock it with {game.what(key)}", {"do": "attach", "prop": key, "door": door})
    yield from _passings(game, player, door)
    for prop in in_hand:
        if venue.kinds[prop] == "lock":
            yield Offer(f"Hang {game.what(prop)} on it", _leave(game, player, prop) | {"on": door})
        elif game.spots[prop].on != door:
            # Only a zombie can put something down behind a locked door.
            is_barred = game.doorways[door].locked and game.people[player].role != "zombie"
            at = game.setup.doors[door].from_ if is_barred else venue.there(door)
            yield Offer(
                f"Leave {game.what(prop)} at {game.where(at)}", _leave(game, player, prop) | {"at": at}
            )


def _passings(game: ChaseRound, player: str, door: str) -> list[Offer]:
    """Both ways through a door, with the one from where they were last seen first."""
    person, ends, doorway = game.people[player], game.setup.doors[door], game.doorways[door]
    passing = {"do": "pass", "player": player, "door": door}
    if door in game.venue.exits:
        forward = [Offer("Escape" if person.role == "victim" else "Go outside", passing)]
    else:
        forward = [Offer(f"Go through to {game.where(ends.to)}", passing)]
    if doorway.locked and not doorway.open and person.role != "zombie":
        forward.append(Offer("Follow a passer-by through", passing | {"do": "follow"}))
    back = Offer(f"Come back to {game.where(ends.from_)}", passing | {"side": "far"})
    is_behind = person.at == ends.to or (door in game.venue.exits and person.at in game.venue.outside)
    return [back, *forward] if is_behind else [*forward, back]


def _at_badge(game: ChaseRound, player: str, other: str) -> Iterator[Offer]:
    if player in game.venue.stalkers:
        yield Offer(f"I caught {game.who(other)}", {"do": "kill", "player": other, **game.naming(player)})
    elif other in game.venue.stalkers:
        yield from _against(game, player, other)


def _against(game: ChaseRound, player: str, stalker: str) -> Iterator[Offer]:
    """Yield what can pass between a victim and one stalker."""
    him, named, holds = game.call_stalker(stalker), game.naming(stalker), game.people[player].holds
    if not game.head_start:
        yield Offer(sentence(f"{him} caught me"), {"do": "kill", "player": player, **named})
    hit = {"do": "hit", "player": player, **named}
    weapons = [prop for prop in holds if game.venue.kinds[prop] == "weapon"]
    for weapon in weapons:
        yield Offer(f"I hit {him} with {game.what(weapon)}", hit | {"prop": weapon})
    if not weapons:
        yield Offer(f"I hit {him}", hit)
    if game.setup.extended and game.venue.wand in holds:
        yield Offer(f"I touched {him} with the wand", {"do": "touch", **named})


def _standing(game: ChaseRound, player: str) -> Iterator[Offer]:
    for claim in state.claims(game):
        named = {"claim": claim["id"]}
        if claim["against"] == player:
            yield Offer(f"{claim['message']} That is true", {"do": "confirm", **named})
            yield Offer(f"{claim['message']} That is not so", {"do": "deny", **named})
        elif claim["by"] == player:
            yield Offer(f"{claim['message']} Take it back", {"do": "deny", **named})
    if game.phase != "running":
        return
    person = game.people[player]
    if person.role == "stalker":
        yield from _the_stalkers(game, player)
    elif person.role == "victim":
        for stalker in game.venue.stalkers:
            yield from _against(game, player, stalker)
    for prop in person.holds:
        yield from _leavings(game, player, prop)
    may_be_out = person.role == "zombie" or person.escaped
    yield Offer("I am at…", {"do": "arrive", "player": player}, "at", _places(game, player, may_be_out))


def _the_stalkers(game: ChaseRound, stalker: str) -> Iterator[Offer]:
    named = game.naming(stalker)
    if game.retreat_of(stalker):
        row = (game.retreats.name, game.retreat_key(stalker))
        yield Offer("I have reached the room", {"do": "recover", **named}, row=row)
    else:
        # It comes first, or a long list of victims would push it off the screen.
        yield Offer("I was hit", {"do": "hit", **named})
        if not game.head_start:
            victims = (p for p, player in game.setup.players.items() if player.role == "victim")
            listed = {p: game.who(p) for p in sorted(victims, key=lambda p: game.who(p).casefold())}
            yield Offer("I caught…", {"do": "kill", **named}, "player", listed)
    if game.setup.extended:
        yield Offer("The wand touched me", {"do": "touch", **named})


def _in_hand(game: ChaseRound, player: str, earlier: str | None) -> list[str]:
    """Return what a player is recorded as holding, after the prop that they have just scanned."""
    return list(dict.fromkeys(filter(None, (earlier, *game.people[player].holds))))


def _leave(game: ChaseRound, player: str, prop: str) -> Input:
    do = "drop" if prop in game.people[player].holds else "take_and_drop"
    return {"do": do, "player": player, "prop": prop}


def _leavings(game: ChaseRound, player: str, prop: str) -> Iterator[Offer]:
    leave = _leave(game, player, prop)
    if game.venue.kinds[prop] == "lock":
        yield Offer(f"Hang {game.what(prop)} on…", leave, "on", _doors(game))
    shut = _opened_by(game, player, prop)
    places = {at: name for at, name in _places(game, player, game.setup.extended).items() if at not in shut}
    yield Offer(f"Leave {game.what(prop)} at…", leave, "at", places)


def _opened_by(game: ChaseRound, player: str, prop: str) -> set[str]:
    """The places that this player has seen to need this very key, which would be locked in if left there."""
    make = game.venue.makes.get(prop)
    if game.venue.keys.get(make or "") != [prop]:
        return set()
    seen = (it.door for it in game.sightings.values() if it.player == player and it.make == make)
    return {game.setup.doors[door].to for door in seen if door not in game.venue.exits}


def _placings(game: ChaseRound, section: str, thing: str, earlier: str | None) -> Iterator[Offer]:
    venue = game.venue
    if section == "props" and venue.kinds[thing] != "sign":
        place = {"do": "place", "prop": thing}
        if venue.kinds[thing] == "lock":
            yield Offer(sentence(f"{game.what(thing)} hangs on…"), place, "on", _doors(game))
        yield Offer(sentence(f"{game.what(thing)} is at…"), place, "at", _places(game, None, outside=True))
    elif earlier and section == "doors" and venue.kinds[earlier] == "lock":
        label = f"{game.what(earlier)} hangs on {game.which(thing)}"
        yield Offer(sentence(label), {"do": "place", "prop": earlier, "on": thing})
    elif earlier and section in ("doors", "places"):
        at = venue.there(thing) if section == "doors" else thing
        label = f"{game.what(earlier)} is at {game.where(at)}"
        yield Offer(sentence(label), {"do": "place", "prop": earlier, "at": at})


def _places(game: ChaseRound, player: str | None, outside: bool) -> dict[str, str]:
    here = [game.people[player].at] if player else []
    listed = [place for place in game.setup.places if outside or place not in game.venue.outside]
    return {place: game.where(place) for place in (*here, *listed)}


def _doors(game: ChaseRound) -> dict[str, str]:
    return {door: game.which(door) for door in game.setup.doors}
