"""A stalker's kill, a thrown weapon and the wand's touch; and claiming them by phone.

In a game with several stalkers, the verdict on a blow names its stalker in the field `stalker`.
"""

from math import ceil
from typing import Any

from hub.games.psychostalker.rules import claims
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.doors import STALKER_CONFINED
from hub.games.psychostalker.rules.ending import win
from hub.games.psychostalker.rules.fields import PlaceId, StalkerId, WeaponId, actions
from hub.games.psychostalker.rules.moving import move
from hub.games.psychostalker.rules.rows import Blow, Claim, Denial, Retreat, Spot
from hub.rules.actions import PlayerId, Word
from hub.rules.rows import Moment
from hub.rules.verdict import NOT_RUNNING, Input, Verdict, accept, refuse, sentence
from props import uid
from props.errors import InvalidInputError

NOT_EXTENDED = refuse("not_extended", "The wand has no power in a normal game.")
NO_CLAIM = refuse("no_claim", "That claim is not open. It may have been answered already.")


def _stalker_meant(game: ChaseRound, stalker: str | None) -> str:
    """Return the stalker whom an input names, or else the only one in play.

    Raises InvalidInputError if unclear.
    """
    if stalker:
        return stalker
    if len(left := game.stalkers_left()) > 1:
        raise InvalidInputError(f"stalker: say which one is meant. Use one of: {', '.join(left)}.")
    return left[0] if left else game.stalker


def _names_a_stalker(game: ChaseRound, stalker: str | None = None, **_others: Any) -> None:
    if game.phase == "running":
        _stalker_meant(game, stalker)


def _not_a_victim(game: ChaseRound, player: str | None) -> Verdict | None:
    if player and game.people[player].role != "victim":
        return refuse("not_a_victim", f"{game.who(player)} is not a living victim.")
    return None


def _no_blow(
    game: ChaseRound, blow: Blow, victim: str | None, stalker: str, at: str | None
) -> Verdict | None:
    """Return why a kill or a hit is refused, if it is."""
    if refusal := game.cannot_act(victim, stalker) or _not_a_victim(game, victim):
        return refusal
    if blow == "kill" and (left := -game.elapsed(game.setup.house.head_start_s)) > 0:
        return refuse("head_start", f"Too soon: the victims' head start lasts another {ceil(left)} s.")
    if game.retreat_of(stalker):
        return refuse("retreating", sentence(f"{game.call_stalker(stalker)} is in retreat."))
    return STALKER_CONFINED if at in game.venue.outside else None


@actions.add_checked(_names_a_stalker)
def kill(
    game: ChaseRound, player: PlayerId, at: PlaceId | None = None, stalker: StalkerId | None = None
) -> Verdict:
    if game.phase != "running":
        return NOT_RUNNING
    stalker = _stalker_meant(game, stalker)
    if refusal := _no_blow(game, "kill", player, stalker, at):
        return refusal
    victim = game.people[player]
    at = at or (game.people[stalker].at if victim.at in game.venue.outside else victim.at)
    move(game, {prop: Spot(at, barred_to=player, fell=game.played) for prop in victim.holds})
    game.people.change(player, role="zombie", died=game.t)
    game.see(player, at)
    claims.forget_claims(game, player)
    by = f" by {game.who(stalker)}" if game.has_several_stalkers else ""
    message = f"{game.who(player)} is killed{by} at {game.where(at)}, and rises as a zombie."
    return accept("killed", message, **game.naming(stalker))


@actions.add_checked(_names_a_stalker)
def hit(
    game: ChaseRound,
    player: PlayerId | None = None,
    prop: WeaponId | None = None,
    at: PlaceId | None = None,
    stalker: StalkerId | None = None,
) -> Verdict:
    if game.phase != "running":
        return NOT_RUNNING
    stalker = _stalker_meant(game, stalker)
    if refusal := _no_blow(game, "hit", player, stalker, at):
        return refusal
    at = at or game.people[stalker].at
    game.see(stalker, at)
    game.retreats.put(game.retreat_key(stalker), Retreat(game.played, game.people[stalker].floor))
    if prop:
        move(game, {prop: game.spots[prop].put(at)})
    claims.forget_hits(game, stalker)
    him = game.call_stalker(stalker)
    blow = f"{game.who(player)} hits {him}" if player else sentence(f"{him} is hit")
    message = f"{blow} at {game.where(at)}. He must retreat to a room on another floor."
    return accept("hit", message, **game.naming(stalker))


@actions.add_checked(_names_a_stalker)
def recover(game: ChaseRound, stalker: StalkerId | None = None) -> Verdict:
    if game.phase != "running":
        return NOT_RUNNING
    stalker = _stalker_meant(game, stalker)
    if refusal := game.out_of_play(stalker):
        return refusal
    him = sentence(game.call_stalker(stalker))
    if game.retreat_of(stalker) is None:
        return refuse("not_retreating", f"{him} is not in retreat.")
    game.retreats.remove(game.retreat_key(stalker))
    return accept("recovered", f"{him} has recovered, and hunts again.", **game.naming(stalker))


@actions.add_checked(_names_a_stalker)
def touch(game: ChaseRound, stalker: StalkerId | None = None) -> Verdict:
    if game.phase != "running":
        return NOT_RUNNING
    stalker = _stalker_meant(game, stalker)
    if refusal := game.out_of_play(stalker):
        return refusal
    if not game.setup.extended:
        return NOT_EXTENDED
    him = game.call_stalker(stalker)
    wand = game.spots[game.venue.wand] if game.venue.wand else Spot()
    if wand.holder and game.people[wand.holder].role != "victim":
        return refuse("not_a_victim", "Only a living victim can use the wand.")
    if not wand.holder:
        if game.within_who(wand.fell):
            return refuse("no_holder", "Too late: the wand's bearer has just died.")
        game.alert("unclaimed_touch", f"The wand touched {him}, but nobody was recorded as holding it.")
    if game.has_several_stalkers:
        game.slain.put(stalker, Moment(game.t))
        game.retreats.remove(stalker)
        claims.forget_claims(game, stalker)
    if not (game.has_several_stalkers and game.stalkers_left()):
        win(game, "victims", game.victims_left())
    return accept("stalker_slain", f"The wand touches {him}, and he is slain.", **game.naming(stalker))


def _is_claimable(
    game: ChaseRound,
    blow: Blow,
    player: str,
    prop: str | None = None,
    at: str | None = None,
    stalker: str | None = None,
) -> None:
    if prop and blow != "hit":
        raise InvalidInputError(f"prop: a {blow} names no prop. Leave it out.")
    if at and blow == "touch":
        raise InvalidInputError("at: a touch names no place. Leave it out.")
    _names_a_stalker(game, stalker)


@actions.add_checked(_is_claimable)
def claim(
    game: ChaseRound,
    blow: Blow,
    player: PlayerId,
    prop: WeaponId | None = None,
    at: PlaceId | None = None,
    stalker: StalkerId | None = None,
) -> Verdict:
    """Open a claim. `player` is the victim: the one who is killed, who throws, or who holds the wand."""
    if game.phase != "running":
        return NOT_RUNNING
    stalker = _stalker_meant(game, stalker)
    if blow != "touch":
        refusal = _no_blow(game, blow, player, stalker, at)
    elif game.setup.extended:
        refusal = game.cannot_act(player, stalker) or _not_a_victim(game, player)
    else:
        refusal = game.cannot_act(player) or NOT_EXTENDED
    if refusal:
        return refusal
    new = Claim(blow, player, prop, at, game.t, stalker if game.has_several_stalkers else None)
    key = claims.claim_id(new)
    # Saying the same again must not make the other player's buttons stale.
    if (old := game.claims.get(key)) is None or (old.prop, old.at) != (prop, at):
        game.claims.put(key, new)
    game.denials.remove(claims.claimant(game, new))
    return accept("claimed", f"{claims.wording(game, new)} It counts once it is confirmed.", claim=key)


@actions.add
def confirm(game: ChaseRound, claim: Word) -> Verdict:
    if (found := game.claims.get(claim.lower())) is None:
        return NO_CLAIM
    if found.blow == "kill":
        return kill(game, found.victim, found.at, found.stalker)
    if found.blow == "hit":
        return hit(game, found.victim, found.prop, found.at, found.stalker)
    if (verdict := touch(game, found.stalker)).ok:
        game.claims.remove(claim.lower())
    return verdict


@actions.add
def deny(game: ChaseRound, claim: Word, player: PlayerId | None = None) -> Verdict:
    """Close a claim that does not count. Its maker is told, unless they are the `player` who denies it."""
    if (found := game.claims.get(claim.lower())) is None:
        return NO_CLAIM
    game.claims.remove(claim.lower())
    maker, said = claims.claimant(game, found), claims.wording(game, found)
    if player == maker:
        return accept("denied", f"{said} That is taken back, and does not count.")
    game.denials.put(maker, Denial(message := f"{said} That is denied, and does not count.", game.t))
    return accept("denied", message)


def victim_named(game: ChaseRound, given: Input) -> str | None:
    """Whom an input that killed somebody names: outright, by a claim, or by a tag."""
    if "claim" in given:
        return str(given["claim"]).lower().partition("-")[2].partition(":")[0]
    named = given.get("player") or given.get("tag")
    return named.lower() if named else game.setup.tag_owners.get(uid.parse(given["uid"]))
