"""A claim against someone else waits here until they or the game master answer it."""

from hub.games.psychostalker.rules.night import Night
from hub.games.psychostalker.rules.rows import Claim


def claimant(game: Night, claim: Claim) -> str:
    return game.stalker if claim.blow == "kill" else claim.victim


def accused(game: Night, claim: Claim) -> str:
    return claim.victim if claim.blow == "kill" else game.stalker


def forget_claims(game: Night, victim: str) -> None:
    """Drop what was claimed by or against a victim who is one no more."""
    for key in sorted(game.claims):
        if game.claims[key].victim == victim:
            game.claims.remove(key)


def forget_hits(game: Night) -> None:
    """One retreat answers every throw so far."""
    for key in sorted(game.claims):
        if game.claims[key].blow == "hit":
            game.claims.remove(key)


def wording(game: Night, claim: Claim) -> str:
    victim, stalker = game.who(claim.victim), game.who(game.stalker)
    if claim.blow == "kill":
        return f"{stalker} claims to have killed {victim}."
    if claim.blow == "hit":
        return f"{victim} claims to have hit {stalker} with a weapon."
    return f"{victim} claims to have touched {stalker} with the wand."
