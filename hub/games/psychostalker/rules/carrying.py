"""Taking, dropping and reading props."""

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.fields import ClueId, DoorId, PlaceId, PropId, actions
from hub.games.psychostalker.rules.moving import key_left_behind, move
from hub.games.psychostalker.rules.rows import Reading, Spot
from hub.games.psychostalker.rules.sightings import note_again
from hub.rules.actions import PlayerId, one_of
from hub.rules.verdict import Verdict, accept, refuse, sentence
from props.errors import InvalidInputError, quoted

MOVED_BY_ZOMBIES = ("lock", "clue")
FIXED = refuse("fixed", "An exit sign stays with its owner, or on the door that they left by.")


@actions.add
def take(game: ChaseRound, player: PlayerId, prop: PropId) -> Verdict:
    if refusal := game.cannot_act(player) or _cannot_take(game, player, prop):
        return refusal
    # Taking it again must not give a zombie more time.
    if (was := game.spots[prop]).holder != player:
        move(game, {prop: Spot(holder=player, since=game.played), **key_left_behind(game, prop)})
        note_again(game, player, was.on)
        if prop == game.venue.wand:
            _check_bearer(game, player)
    return accept("taken", f"{game.who(player)} takes {game.what(prop)}.")


def _check_bearer(game: ChaseRound, player: str) -> None:
    person = game.people[player]
    if game.setup.extended and person.role == "victim" and not person.escaped:
        news = f"{game.who(player)} has taken the wand, but was never recorded going out through an exit."
        game.alert("never_escaped", news, player)


def _cannot_take(game: ChaseRound, player: str, prop: str) -> Verdict | None:
    person, kind = game.people[player], game.venue.kinds[prop]
    if kind == "sign":
        return FIXED
    if person.role == "stalker":
        return refuse("stalker_cannot", "The stalker picks nothing up.")
    if person.role == "victim" and kind in MOVED_BY_ZOMBIES:
        return refuse("zombies_only", f"Only a zombie may move a {kind}. Leave it where it hangs.")
    return zombie_cannot_take(game, player, prop)


def zombie_cannot_take(game: ChaseRound, player: str, prop: str) -> Verdict | None:
    """Return the limit that a zombie would break by laying hands on a prop. None for any other player."""
    person, spot = game.people[player], game.spots[prop]
    if person.role != "zombie" or spot.holder == player:
        return None
    if game.role_holding(prop) == "victim":
        return refuse("held_by_victim", "A zombie takes nothing from the living.")
    if spot.barred_to == player:
        return refuse("own_loot", f"{game.who(player)} died holding that. Somebody else must take it first.")
    if person.holds:
        return refuse(
            "hands_full", f"A zombie carries one thing: put down {game.what(person.holds[0])} first."
        )
    return None


def _is_droppable(
    game: ChaseRound, player: str, prop: str, at: str | None = None, on: str | None = None
) -> None:
    one_of("at", "on")(game, at=at, on=on)
    if on and game.venue.kinds[prop] != "lock":
        raise InvalidInputError(
            f'on: only a lock is dropped on a door, and {quoted(prop)} is no lock. Use "at".'
        )


@actions.add_checked(_is_droppable)
def drop(
    game: ChaseRound, player: PlayerId, prop: PropId, at: PlaceId | None = None, on: DoorId | None = None
) -> Verdict:
    _is_droppable(game, player, prop, at, on)  # An edit may have changed its kind since it was read.
    if refusal := game.cannot_act(player):
        return refusal
    if prop not in game.people[player].holds:
        return refuse("not_holding", f"{game.who(player)} is not holding {game.what(prop)}. Take it first.")
    if on and game.doorways[on].lock:
        return has_lock(game, on)
    moves = {prop: game.spots[prop].put(at, on)}
    if game.people[player].role == "zombie":
        after = game.reach.after(game.spots, moves)
        if lost := game.reach.strands(after, game.spots, moves):
            why = after.explain(lost[0], game.spots, moves, "would be")
            return refuse("irretrievable", f"Not there: {why}.")
    move(game, moves)
    note_again(game, player, on)
    return accept("dropped", f"{game.who(player)} leaves {game.what(prop)} {lying(game, moves[prop])}.")


@actions.add_checked(_is_droppable)
def take_and_drop(
    game: ChaseRound, player: PlayerId, prop: PropId, at: PlaceId | None = None, on: DoorId | None = None
) -> Verdict:
    """Take a prop and drop it, for a player who forgot to take it. If either is refused, do neither."""
    mark = len(game.trail)
    verdict = take(game, player, prop)
    if verdict.ok and not (verdict := drop(game, player, prop, at, on)).ok:
        game.take_back(mark)
    return verdict


@actions.add
def read(game: ChaseRound, player: PlayerId, prop: ClueId) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    if prop in game.venue.boxed:
        return refuse("other_hunt", "That clue is left over from another round. Take no notice of it.")
    key, text = f"{player}/{prop}", game.setup.props[prop].text or ""
    first = game.readings[key].t if key in game.readings else game.t
    game.readings.put(key, Reading(player, prop, text, first))
    return accept("read", f"{game.who(player)} reads {game.what(prop)}.", text=text)


def has_lock(game: ChaseRound, door: str) -> Verdict:
    return refuse("has_lock", sentence(f"{game.which(door)} already has a lock."))


def lying(game: ChaseRound, spot: Spot) -> str:
    return f"on {game.which(spot.on)}" if spot.on else f"at {game.where(spot.at or '')}"
