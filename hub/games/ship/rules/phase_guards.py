"""Refusing actions once the voyage is over, and before the start of one that is locked."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from hub.games.ship.rules.aboard import Aboard
from hub.rules.actions import Action, Actions
from hub.rules.verdict import Verdict, refuse

OVER = refuse("not_running", "The game is over.")
NOT_YET = refuse("not_running", "The voyage has not begun. Until it does, you can read your sheet.")

_CALLS_FOR_HELP = {"help", "safe", "all_clear", "dismiss"}
_OF_EVERY_GAME = {"undo", "tick", "pause", "resume", "end", "confirm_result"}
# A station tells of an unknown node or tag first.
_FROM_STATIONS = {"tap", "button"}
PLAY = frozenset(
    {"badge", "stow", "give", "deposit", "withdraw", "obtain", "pay", "use", "find", "send", "reply"}
    | {"round", "challenge", "confirm", "decline", "declare", "leave"}
)
"""What a locked voyage refuses before its start. Staff can prepare all else."""


def guard_phases(actions: Mapping[str, Action]) -> Actions:
    """Return these actions, refused after the end and, if they are play, before a locked start."""
    spared = _CALLS_FOR_HELP | _OF_EVERY_GAME | _FROM_STATIONS
    return Actions(
        (name, action if name in spared else Action(_guarded(action.rule, name in PLAY), action.readable))
        for name, action in actions.items()
    )


def _guarded(rule: Callable[..., Verdict], is_play: bool) -> Callable[..., Verdict]:
    @wraps(rule)
    def guarded(game: Aboard, **fields: Any) -> Verdict:
        if game.phase == "over":
            return OVER
        return NOT_YET if is_play and game.is_locked else rule(game, **fields)

    return guarded
