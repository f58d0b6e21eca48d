"""What the referee tells the hub's other parts."""

import logging
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from hub.referee.timeline import Revision
from hub.rules.game import Game

log = logging.getLogger("pfahler")

Event = TypeVar("Event")


class Stored(NamedTuple):
    """Inputs were decided and are on the disk. Their senders have no answer yet."""

    round: str
    revision: Revision
    game: Game[Any]
    """The live game, after all that was stored in the same write. Read it during the call only."""


class RoundBegun(NamedTuple):
    """A new round has taken the last one's place."""

    round: str
    opened_t: float


class Listeners(Generic[Event]):
    """The functions to call for one kind of event."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], None]] = []

    def listen(self, listener: Callable[[Event], None]) -> None:
        """Add a listener. Senders wait while it runs, so it should only make a note, and never submit."""
        self._listeners.append(listener)

    def emit(self, event: Event) -> None:
        """Call every listener. One that raises is logged, and harms neither the others nor the sender."""
        for listener in self._listeners:
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed on %s. The game is not harmed.", type(event).__name__)
