"""The page for the room's screen: its words, its colours and its picture."""

from typing import Any

from hub.games.puzzles.model import Room, Screen
from hub.web.editor import Draft, Status


def context(draft: Draft) -> dict[str, Any]:
    """Return what the page of the screen needs."""
    room = draft.game if isinstance(draft.game, Room) else None
    screen = room.screen if room else Screen()
    return {"screen": screen, "limit_s": room.limit_s if room else None, "is_missing": _is_missing(draft)}


def status(draft: Draft) -> Status:
    """Return how far the step “Screen” has come."""
    if _is_missing(draft):
        return Status("problem", "Its picture is missing")
    return Status("done" if draft.document.get("screen") else "optional")


def _is_missing(draft: Draft) -> bool:
    picture = draft.game.screen.picture if isinstance(draft.game, Room) else None
    return picture is not None and not (draft.folder / picture).is_file()
