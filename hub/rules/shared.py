"""The parts of a state, a view and a permission that are the same in every game."""

from typing import Any

from hub.rules import enrolment
from hub.rules.game import ONLY, Game
from hub.rules.verdict import Input
from hub.rules.viewer import Viewer


def open_state(game: Game[Any], viewer: Viewer) -> dict[str, Any]:
    """Return what anyone who is signed in may know.

    The play clock reads `played`, and runs from `t` = `since`.
    """
    phase = game.phases[ONLY]
    state: dict[str, Any] = {
        "title": game.setup.title,
        "rules": game.setup.rules,
        "phase": phase.name,
        "since": phase.since,
        "played": phase.played,
        "confirmed": phase.confirmed,
        "help": [{"player": player, "name": name_of(game, player)} for player in sorted(game.calls)],
        "alerts": [],
    }
    if game.time_limit is not None:
        state["time_limit"] = game.time_limit
    if viewer.role in ("gm", "host"):
        state["roll_call"] = roll = roll_call(game)
        others = () if roll is None else sorted(game.setup.players.keys() - roll.keys())
        state["roll_absent"] = {player: game.absence(player) for player in others}
    if viewer.player:
        began, answer = _roll_call_began(game), game.safe.get(viewer.player)
        state["safe"] = None if began is None else answer is not None and answer.t >= began
    hints = [game.hints[key] for key in sorted(game.hints, key=int)]
    state["hints"] = [
        hint._asdict()
        for hint in hints
        if viewer.role == "gm" or (viewer.role != "screen" and hint.player in (None, viewer.player))
    ]
    return state


def whole_state(game: Game[Any]) -> dict[str, Any]:
    """Return the part of the game master's state that every game has."""
    return open_state(game, Viewer("gm")) | {"alerts": alerts(game), "enrolling": enrolment.awaited(game)}


def alerts(game: Game[Any]) -> list[dict[str, Any]]:
    """Return the alerts that have not been dismissed, oldest first."""
    standing = [
        {"id": key, **alert._asdict()} for key, alert in game.alerts.items() if key not in game.dismissed
    ]
    return sorted(standing, key=lambda alert: (alert["t"], alert["id"]))


def roll_call(game: Game[Any]) -> dict[str, bool] | None:
    """Return who has said "I'm safe" since the first open call for help, or else since the end.

    It lists those in play, and anyone else who has called or answered.
    """
    if (began := _roll_call_began(game)) is None:
        return None
    safe = {player for player, answer in game.safe.items() if answer.t >= began}
    heard = (safe | game.calls.keys()) & game.setup.players.keys()
    return {player: player in safe for player in sorted({*game.present(), *heard})}


def _roll_call_began(game: Game[Any]) -> float | None:
    if game.calls:
        return min(call.t for call in game.calls.values())
    return game.phases[ONLY].since if game.phase == "over" else None


def name_of(game: Game[Any], player: str) -> str:
    """Return a player's name, or their id if an edit has since taken them out of the game."""
    listed = game.setup.players.get(player)
    return str(listed.name) if listed else player


def is_own_safety(viewer: Viewer, given: Input) -> bool:
    """Whether this is a player's own call for help or answer to a roll call, which is always allowed."""
    return given["do"] in ("help", "safe") and given["player"].lower() == viewer.player
