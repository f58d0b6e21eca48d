"""Unlocking doors, and getting about."""

from hub.games.psychostalker.rules.carrying import zombie_cannot_take
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.claims import forget_claims
from hub.games.psychostalker.rules.fields import DoorId, KeyId, PlaceId, actions
from hub.games.psychostalker.rules.moving import let_go, move, set_doorway
from hub.games.psychostalker.rules.rows import Side, Spot
from hub.games.psychostalker.rules.sightings import note_again, note_door
from hub.rules.actions import PlayerId
from hub.rules.verdict import Verdict, accept, refuse, sentence

STALKER_CONFINED = refuse("stalker_confined", "The stalker never leaves the building.")


def misfit(game: ChaseRound, key: str, door: str) -> Verdict | None:
    """Return why a key cannot go on a door, if it cannot."""
    if (lock := game.doorways[door].lock) is None:
        return no_lock(game, door)
    if game.venue.makes[key] != game.venue.makes[lock]:
        return refuse("wrong_key", sentence(f"{game.what(key)} does not fit the lock on {game.which(door)}."))
    return None


def no_lock(game: ChaseRound, door: str) -> Verdict:
    return refuse("no_lock", sentence(f"{game.which(door)} has no lock."))


def already_open(game: ChaseRound, door: str) -> Verdict:
    return accept("already_open", sentence(f"{game.which(door)} is already unlocked."))


@actions.add
def attach(game: ChaseRound, prop: KeyId, door: DoorId, player: PlayerId | None = None) -> Verdict:
    """Put a key on a door's lock. A phone says which `player` does it; a reader cannot."""
    if refusal := game.cannot_act(player) or (zombie_cannot_take(game, player, prop) if player else None):
        return refusal
    was = game.spots[prop]
    verdict = turn_key(game, prop, door)
    if verdict.ok and player:
        note_door(game, player, door)
    elif verdict.ok:
        note_again(game, was.holder, door)
    return verdict


def turn_key(game: ChaseRound, key: str, door: str) -> Verdict:
    if refusal := misfit(game, key, door):
        return refusal
    if game.doorways[door].key:
        return already_open(game, door)
    if left := game.spots[key].on:
        news = f"{game.what(key)} turned up on {game.which(door)}, so {game.which(left)} is locked again."
        game.alert("unrecorded_move", sentence(news), key)
    move(game, {key: Spot(on=door, since=game.played)})
    return accept("unlocked", sentence(f"{game.what(key)} unlocks {game.which(door)}."))


@actions.add
def pass_(game: ChaseRound, player: PlayerId, door: DoorId, side: Side | None = None) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    if side == "far":
        verdict = _go_back(game, player, door)
    else:
        verdict = _go_forward(game, player, door, game.doorways[door].open)
    note_again(game, player, door)
    return verdict


@actions.add
def follow(game: ChaseRound, player: PlayerId, door: DoorId) -> Verdict:
    """Go through behind a passer-by, at a door that has no switch to say that it stood open."""
    return game.cannot_act(player) or _go_forward(game, player, door, stands_open=True)


def _go_back(game: ChaseRound, player: str, door: str) -> Verdict:
    before = game.setup.doors[door].from_
    # Only a gate between two outside places leads back to the outside.
    if before in game.venue.outside and game.people[player].role == "stalker":
        return STALKER_CONFINED
    message = f"{game.who(player)} comes back through {game.which(door)}."
    return _come_to(game, player, before, "passed", message, door)


def _go_forward(game: ChaseRound, player: str, door: str, stands_open: bool) -> Verdict:
    role, ends, is_exit = game.people[player].role, game.setup.doors[door], door in game.venue.exits
    if role == "stalker" and is_exit:
        if ends.from_ not in game.venue.outside:
            game.see(player, ends.from_, door)
        return STALKER_CONFINED
    if game.doorways[door].locked and role != "zombie" and not stands_open:
        game.see(player, ends.from_, door)
        return refuse("locked", sentence(f"{game.which(door)} is locked."))
    if role == "victim" and is_exit:
        return _escape(game, player, door)
    message = f"{game.who(player)} goes through {game.which(door)}."
    return _come_to(game, player, ends.to, "passed", message, door)


def _escape(game: ChaseRound, player: str, door: str) -> Verdict:
    ends, moves = game.setup.doors[door], {}
    if not game.setup.extended:
        moves = let_go(game, player, ends.from_)
        forget_claims(game, player)
    if not game.people[player].escaped:
        game.people.change(player, escaped=True, left_by=door)
        if sign := game.venue.signs.get(player):
            moves[sign] = Spot(on=door)
    move(game, moves)
    game.see(player, ends.to)
    return accept("escaped", f"{game.who(player)} escapes through {game.which(door)}.")


@actions.add
def arrive(game: ChaseRound, player: PlayerId, at: PlaceId) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    person = game.people[player]
    if at in game.venue.outside:
        if person.role == "stalker":
            return STALKER_CONFINED
        if person.role == "victim" and not person.escaped:
            return refuse("not_escaped", f"{game.who(player)} has not got out through an exit.")
    return _come_to(game, player, at, "arrived", f"{game.who(player)} is at {game.where(at)}.")


def _come_to(
    game: ChaseRound, player: str, at: str, code: str, message: str, door: str | None = None
) -> Verdict:
    """Move a player, and accept that with this code and message unless it ends a retreat."""
    game.see(player, at, door)
    retreat = game.retreat_of(player)
    if retreat and game.setup.places[at].kind == "room" and game.people[player].floor != retreat.floor:
        game.retreats.remove(game.retreat_key(player))
        return accept("recovered", f"{game.who(player)} reaches {game.where(at)}, and hunts again.")
    return accept(code, message)


@actions.add
def contact(game: ChaseRound, door: DoorId, open_: bool) -> Verdict:
    set_doorway(game, door, game.doorways[door]._replace(open=open_))
    return accept("noted", sentence(f"{game.which(door)} {'opens' if open_ else 'closes'}."))


@actions.add
def scan(game: ChaseRound, player: PlayerId, door: DoorId) -> Verdict:
    """Record a door's state for this player's phone, which learns nothing of later changes."""
    if refusal := game.cannot_act(player):
        return refusal
    note_door(game, player, door)
    found = "locked" if game.doorways[door].locked else "unlocked"
    return accept("scanned", f"{game.who(player)} finds {game.which(door)} {found}.")
