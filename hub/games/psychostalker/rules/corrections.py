"""Putting things where they belong: the stalker's set-up, and the game master's corrections."""

from hub.games.psychostalker.rules.carrying import has_lock, lying
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.doors import already_open, misfit, no_lock, turn_key
from hub.games.psychostalker.rules.fields import DoorId, KeyId, PlaceId, PropId, actions
from hub.games.psychostalker.rules.moving import key_left_behind, let_go, move
from hub.games.psychostalker.rules.rows import Foul
from hub.rules.actions import PlayerId, Word, one_of
from hub.rules.common import wrong_phase
from hub.rules.game import ONLY
from hub.rules.rows import Moment
from hub.rules.verdict import Verdict, accept, refuse, sentence
from props.errors import InvalidInputError, quoted


def _is_placeable(game: ChaseRound, prop: str, at: str | None = None, on: str | None = None) -> None:
    one_of("at", "on")(game, at=at, on=on)
    kind = game.venue.kinds[prop]
    if kind == "sign":
        raise InvalidInputError(
            f"prop: {quoted(prop)} is an exit sign, which only an escape moves. Use a pass."
        )
    if on and kind not in ("lock", "key"):
        raise InvalidInputError(
            f'on: only a lock or a key goes on a door, and {quoted(prop)} is neither. Use "at".'
        )


@actions.add_checked(_is_placeable)
def place(game: ChaseRound, prop: PropId, at: PlaceId | None = None, on: DoorId | None = None) -> Verdict:
    _is_placeable(game, prop, at, on)  # An edit may have changed its kind since it was read.
    old = game.spots[prop]
    if on and on == old.on:
        moves = {prop: old}
    elif on and (refusal := _cannot_hang(game, prop, on)):
        return refusal
    else:
        moves = {prop: old.put(at, on), **key_left_behind(game, prop)}
    move(game, moves)
    was = f" It was {lying(game, old)}." if (old.at or old.on) and (old.at, old.on) != (at, on) else ""
    return accept("placed", sentence(f"{game.what(prop)} is {lying(game, moves[prop])}.{was}"))


def _cannot_hang(game: ChaseRound, prop: str, door: str) -> Verdict | None:
    if game.venue.kinds[prop] == "lock":
        return has_lock(game, door) if game.doorways[door].lock else None
    if refusal := misfit(game, prop, door):
        return refusal
    if game.doorways[door].key:
        return refuse("has_key", f"The lock on {game.which(door)} already has a key.")
    return None


@actions.add
def placing(game: ChaseRound, on: bool) -> Verdict:
    if not on:
        game.placing.remove(ONLY)
        return accept("noted", "Placing is switched off.")
    if game.phase != "setup":
        return wrong_phase(game)
    game.placing.put(ONLY, Moment(game.t))
    return accept("noted", "Placing is switched on: tap or scan each prop where you hide it.")


@actions.add
def unlock(game: ChaseRound, door: DoorId, prop: KeyId | None = None) -> Verdict:
    """Record a key on a door's lock, in any phase. With none named, it is the likeliest that fits."""
    if prop:
        return turn_key(game, prop, door)
    doorway = game.doorways[door]
    if doorway.lock is None:
        return no_lock(game, door)
    if doorway.key:
        return already_open(game, door)
    keys = game.venue.keys.get(game.venue.makes[doorway.lock])
    if not keys:
        return refuse("no_key", f"No key fits {game.what(doorway.lock)}. Move the lock instead.")
    likeliest = min(keys, key=lambda key: (bool(game.spots[key].on), game.role_holding(key) != "victim"))
    return turn_key(game, likeliest, door)


@actions.add
def revive(game: ChaseRound, player: PlayerId) -> Verdict:
    if game.phase == "over":
        return refuse("wrong_phase", "The game is over. Undo the kill instead.")
    if game.people[player].role != "zombie":
        return refuse("not_a_zombie", f"{game.who(player)} is not a zombie.")
    start = game.setup.start
    move(game, let_go(game, player, start))
    game.people.change(player, role="victim", died=None)
    game.see(player, start)
    return accept("revived", f"{game.who(player)} is alive again, at {game.where(start)}.")


@actions.add
def foul(game: ChaseRound, player: PlayerId, rule: Word) -> Verdict:
    game.fouls.put(str(len(game.fouls)), Foul(player, rule, game.t))
    return accept("noted", f"A foul by {game.who(player)}: {rule}")
