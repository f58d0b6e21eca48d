"""Whose turn it is to stalk, and which of the wand's hiding places comes next."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from random import Random

from hub.games.psychostalker.evening.records import Record
from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules.venue import venue_of
from props.gamefile.fields import Document


def in_turn(records: Sequence[Record], players: Iterable[str]) -> list[str]:
    """These players, with the one who is most due to stalk first.

    That is whoever has stalked least often; among equals, whoever has played most rounds since stalking.
    """
    played = [record for record in records if record.was_played]

    def claim(player: str) -> tuple[int, int]:
        stalked = waited = 0
        for record in played:
            if player in record.game.venue.stalkers:
                stalked, waited = stalked + 1, 0
            elif player in record.players:
                waited += 1
        return stalked, -waited

    return sorted(players, key=claim)


def hunts_used(records: Sequence[Record]) -> list[str | None]:
    """Return where the wand was hidden in each extended round that was played, oldest first."""
    return [record.game.venue.hunt for record in records if record.was_played and record.game.setup.extended]


def next_hunt(setup: Chase, used: Sequence[str | None], dice: Random) -> str | None:
    """Return a hiding place that has not been used, or else the one that was used longest ago.

    Returns None if the game has no hiding places with clues of their own.
    """
    venue = venue_of(setup)
    if not (setup.extended and venue.wand and venue.hunts):
        return None
    if fresh := [place for place in venue.hunts if place not in used]:
        return venue.hunt if venue.hunt in fresh else dice.choice(fresh)
    return max(venue.hunts, key=list(reversed(used)).index)


def hunting_at(setup: Chase, place: str) -> Document:
    """Return the patch that hides the wand there.

    A clue to it that hangs nowhere takes an old clue's place.
    """
    venue = venue_of(setup)
    props: Document = {venue.wand or "": {"at": place}}
    homeless = [clue for clue, prop in setup.props.items() if prop.leads_to == place and prop.at is None]
    vacant = [at for clue in venue.clues if (at := setup.props[clue].at)] or [setup.start]
    return {"props": props | {clue: {"at": at} for clue, at in zip(homeless, cycle(vacant), strict=False)}}
