"""The stalker's kill, a thrown weapon and the wand's touch; and claiming them by phone."""

from hub.games.psychostalker.rules.claims import forget_claims, forget_hits, wording
from hub.games.psychostalker.rules.doors import STALKER_CONFINED
from hub.games.psychostalker.rules.ending import win
from hub.games.psychostalker.rules.fields import PlaceId, WeaponId, actions
from hub.games.psychostalker.rules.moving import move
from hub.games.psychostalker.rules.night import Night
from hub.games.psychostalker.rules.rows import Blow, Claim, Retreat, Spot
from hub.rules.actions import PlayerId, Word
from hub.rules.game import ONLY
from hub.rules.verdict import Verdict, accept, refuse
from props.errors import InvalidInputError

NOT_EXTENDED = refuse("not_extended", "The wand has no power in a normal game.")
NO_CLAIM = refuse("no_claim", "That claim is not open. It may have been answered already.")


def _not_a_victim(game: Night, player: str | None) -> Verdict | None:
    if player and game.people[player].role != "victim":
        return refuse("not_a_victim", f"{game.who(player)} is not a living victim.")
    return None


def _no_blow(game: Night, victim: str | None, at: str | None) -> Verdict | None:
    """A kill and a hit are refused for the same reasons."""
    if refusal := game.cannot_act(victim) or _not_a_victim(game, victim):
        return refusal
    if game.retreat:
        return refuse("retreating", "The stalker is in retreat.")
    return STALKER_CONFINED if at in game.venue.outside else None


@actions.add
def kill(game: Night, player: PlayerId, at: PlaceId | None = None) -> Verdict:
    if refusal := _no_blow(game, player, at):
        return refusal
    victim = game.people[player]
    at = at or (game.people[game.stalker].at if victim.at in game.venue.outside else victim.at)
    move(game, {prop: Spot(at, barred_to=player, fell=game.played) for prop in victim.holds})
    game.people.change(player, role="zombie", died=game.t)
    game.see(player, at)
    forget_claims(game, player)
    return accept("killed", f"{game.who(player)} is killed at {game.where(at)}, and rises as a zombie.")


@actions.add
def hit(
    game: Night, player: PlayerId | None = None, prop: WeaponId | None = None, at: PlaceId | None = None
) -> Verdict:
    if refusal := _no_blow(game, player, at):
        return refusal
    at = at or game.people[game.stalker].at
    game.see(game.stalker, at)
    game.retreats.put(ONLY, Retreat(game.played, game.people[game.stalker].floor))
    if prop:
        move(game, {prop: game.spots[prop].put(at)})
    forget_hits(game)
    blow = f"{game.who(player)} hits the stalker" if player else "The stalker is hit"
    return accept("hit", f"{blow}. He must retreat to a room on another floor.")


@actions.add
def recover(game: Night) -> Verdict:
    if refusal := game.cannot_act():
        return refusal
    if not game.retreat:
        return refuse("not_retreating", "The stalker is not in retreat.")
    game.retreats.remove(ONLY)
    return accept("recovered", "The stalker has recovered, and hunts again.")


@actions.add
def touch(game: Night) -> Verdict:
    if refusal := game.cannot_act():
        return refusal
    if not game.setup.extended:
        return NOT_EXTENDED
    artifact = game.venue.artifact
    wand = game.spots[artifact] if artifact else Spot()
    if wand.holder and game.people[wand.holder].role != "victim":
        return refuse("not_a_victim", "Only a living victim can use the wand.")
    if not wand.holder:
        if game.within_who(wand.fell):
            return refuse("no_holder", "Too late: the wand's bearer has just died.")
        game.alert("unclaimed_touch", "The wand touched the stalker, but nobody was recorded as holding it.")
    win(game, "victims", game.victims_left())
    return accept("stalker_slain", "The wand touches the stalker, and he is slain.")


def _is_claimable(
    game: Night, blow: Blow, player: str, prop: str | None = None, at: str | None = None
) -> None:
    if prop and blow != "hit":
        raise InvalidInputError(f"prop: a {blow} names no prop. Leave it out.")
    if at and blow == "touch":
        raise InvalidInputError("at: a touch names no place. Leave it out.")


@actions.add_checked(_is_claimable)
def claim(
    game: Night, blow: Blow, player: PlayerId, prop: WeaponId | None = None, at: PlaceId | None = None
) -> Verdict:
    """`player` is the victim: the one who is killed, who throws, or who holds the wand."""
    if blow != "touch":
        refusal = _no_blow(game, player, at)
    elif game.setup.extended:
        refusal = game.cannot_act(player) or _not_a_victim(game, player)
    else:
        refusal = game.cannot_act(player) or NOT_EXTENDED
    if refusal:
        return refusal
    key, made = f"{blow}-{player}", Claim(blow, player, prop, at, game.t)
    game.claims.put(key, made)
    return accept("claimed", f"{wording(game, made)} It counts once it is confirmed.", claim=key)


@actions.add
def confirm(game: Night, claim: Word) -> Verdict:
    if (made := game.claims.get(claim.lower())) is None:
        return NO_CLAIM
    if made.blow == "kill":
        return kill(game, made.victim, made.at)
    if made.blow == "hit":
        return hit(game, made.victim, made.prop, made.at)
    if (verdict := touch(game)).ok:
        game.claims.remove(claim.lower())
    return verdict


@actions.add
def deny(game: Night, claim: Word) -> Verdict:
    if (made := game.claims.get(claim.lower())) is None:
        return NO_CLAIM
    game.claims.remove(claim.lower())
    return accept("denied", f"{wording(game, made)} That is denied, and does not count.")
