"""Claims against another player, which wait until that player or the game master answers."""

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.rows import Claim


def claim_id(claim: Claim) -> str:
    """Return a claim's id, such as `kill-ana`, or `kill-ana:sam` in a game with several stalkers."""
    return f"{claim.blow}-{claim.victim}" + (f":{claim.stalker}" if claim.stalker else "")


def stalker_in(game: ChaseRound, claim: Claim) -> str:
    return claim.stalker or game.stalker


def claimant(game: ChaseRound, claim: Claim) -> str:
    return stalker_in(game, claim) if claim.blow == "kill" else claim.victim


def accused(game: ChaseRound, claim: Claim) -> str:
    return claim.victim if claim.blow == "kill" else stalker_in(game, claim)


def forget_claims(game: ChaseRound, player: str) -> None:
    """Drop what was claimed by or against someone who has died or left play."""
    for key in sorted(game.claims):
        if player in (game.claims[key].victim, game.claims[key].stalker):
            game.claims.remove(key)


def forget_hits(game: ChaseRound, stalker: str) -> None:
    """Drop the claims to have hit this stalker: one retreat answers every throw so far."""
    for key in sorted(game.claims):
        if game.claims[key].blow == "hit" and stalker_in(game, game.claims[key]) == stalker:
            game.claims.remove(key)


def wording(game: ChaseRound, claim: Claim) -> str:
    victim, stalker = game.who(claim.victim), game.who(stalker_in(game, claim))
    if claim.blow == "kill":
        return f"{stalker} claims to have killed {victim}."
    if claim.blow == "hit":
        return f"{victim} claims to have hit {stalker} with a weapon."
    return f"{victim} claims to have touched {stalker} with the wand."
