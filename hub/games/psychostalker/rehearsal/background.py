"""Rehearsals that a hub runs beside its game: one at a time, at the lowest priority."""

import threading
from contextlib import closing
from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rehearsal.rehearse import outcomes
from hub.games.psychostalker.rehearsal.report import Outcome, report
from props.errors import PfahlerError

SEED = 0


class Rehearsal:
    """One rehearsal, whose report grows while `run` plays its games."""

    def __init__(self, setup: Chase, games: int) -> None:
        self.setup = setup
        self.games = games
        self.is_running = True
        self.trouble: str | None = None
        self._played: list[Outcome] = []

    def run(self) -> None:
        try:
            with closing(outcomes(self.setup, self.games, SEED, cores=1, gently=True)) as playing:
                for outcome in playing:
                    if not self.is_running:
                        break
                    self._played.append(outcome)
        except (PfahlerError, OSError) as error:
            self.trouble = str(error)
        finally:
            self.is_running = False

    def report(self) -> dict[str, Any] | None:
        """Return the report on the games so far, if there are any."""
        return report(self.setup, SEED, played) if (played := list(self._played)) else None


class Rehearsals:
    """A hub's latest rehearsal."""

    def __init__(self) -> None:
        self.latest: Rehearsal | None = None
        self._lock = threading.Lock()

    def begin(self, setup: Chase, games: int) -> None:
        """Start a rehearsal on one core, unless one is running."""
        with self._lock:
            if not (self.latest and self.latest.is_running):
                self.latest = Rehearsal(setup, games)
                threading.Thread(target=self.latest.run, name="rehearsal", daemon=True).start()

    def stop(self) -> None:
        if self.latest:
            self.latest.is_running = False
