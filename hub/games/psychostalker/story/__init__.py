"""The story of a chase, read from what each input changed. No rule is run again.

All its times are on the play clock, so a pause takes no time.
"""

from typing import NamedTuple, cast

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.story.frames import Film, Frame
from hub.games.psychostalker.story.moments import Moment, ending, moments_in
from hub.games.psychostalker.story.near_misses import NearMisses
from hub.games.psychostalker.story.parts import Cast, Part
from hub.games.psychostalker.story.reading import played
from hub.storage import history
from hub.storage.store import Journal


class Story(NamedTuple):
    seconds: float
    frames: list[Frame]
    moments: list[Moment]
    """In the order of time, near misses included."""
    parts: list[Part]


def tell(journal: Journal) -> Story:
    film, misses, players = Film(), NearMisses(), Cast()
    moments: list[Moment] = []
    game = cast(ChaseRound, history.opening(journal))
    for entry, moving in history.walk(journal):
        game = cast(ChaseRound, moving)
        if game.phase != "setup":
            film.note(entry, game)
            misses.note(entry, game)
            players.note(entry, game)
            moments += moments_in(entry, game)
    film.close(game)
    moments += misses.closest()
    moments = [*sorted(moments, key=lambda moment: moment.at), ending(game)]
    return Story(played(game), film.frames, moments, players.parts(game, moments))
