"""Once the voyage is over, nothing more is played."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from hub.games.ship.rules.aboard import Aboard
from hub.rules.actions import Action, Actions
from hub.rules.verdict import Verdict, refuse

OVER = refuse("not_running", "The game is over.")

_CALLS_FOR_HELP = {"help", "safe", "all_clear", "dismiss"}
_OF_EVERY_GAME = {"undo", "tick", "pause", "resume", "end", "confirm_result"}
# A station tells of an unknown node or tag first.
_FROM_STATIONS = {"tap", "button"}


def closed_at_the_end(actions: Mapping[str, Action]) -> Actions:
    """The same actions, each refused once the game is over unless it is named above."""
    spared = _CALLS_FOR_HELP | _OF_EVERY_GAME | _FROM_STATIONS
    return Actions(
        (name, action if name in spared else Action(_until_over(action.rule), action.readable))
        for name, action in actions.items()
    )


def _until_over(rule: Callable[..., Verdict]) -> Callable[..., Verdict]:
    @wraps(rule)
    def guarded(game: Aboard, **fields: Any) -> Verdict:
        return OVER if game.phase == "over" else rule(game, **fields)

    return guarded
