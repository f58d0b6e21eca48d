"""Only PsychoStalker has a venue to plan and a winner to count."""

from props.errors import Unreadable
from props.gamefile import Source
from props.gamefile.psychostalker import Chase


def chase_in(source: Source, done: str) -> Chase:
    if not isinstance(source.game, Chase):
        raise Unreadable(
            f'{source.name}: rules: a game of "{source.game.rules}" cannot be {done}, as nothing is hidden '
            f"in it and nobody wins. To see it played: pfahler demo --rules {source.game.rules}"
        )
    return source.game
