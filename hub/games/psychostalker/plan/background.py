"""Searches for a fair set-up that a hub runs beside its game: one at a time, at the lowest priority."""

import threading
from collections.abc import Generator, Sequence
from contextlib import closing

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.plan.fair import Fair, search
from props.errors import PfahlerError


class FairSearch:
    """One search for a fair set-up, on a thread of its own."""

    def __init__(self, setup: Chase, steps: Generator[float | Fair, None, None]) -> None:
        self.setup = setup
        self.is_running = True
        self.progress = 0.0
        self.found: Fair | None = None
        self.trouble: str | None = None
        self._steps = steps

    def run(self) -> None:
        try:
            with closing(self._steps) as steps:
                for step in steps:
                    if not self.is_running:
                        break
                    if isinstance(step, Fair):
                        self.found = step
                    else:
                        self.progress = step
        except (PfahlerError, OSError) as error:
            self.trouble = str(error)
        finally:
            self.is_running = False


class FairSearches:
    """A hub's latest search."""

    def __init__(self) -> None:
        self.latest: FairSearch | None = None
        self._lock = threading.Lock()

    def begin(self, setup: Chase, wanted: float, seed: int, due: Sequence[str] = ()) -> None:
        """Start a search on every core, at the lowest priority, unless one is running."""
        with self._lock:
            if not (self.latest and self.latest.is_running):
                self.latest = FairSearch(setup, search(setup, wanted, seed, due=due, gently=True))
                threading.Thread(target=self.latest.run, name="fair search", daemon=True).start()

    def stop(self) -> None:
        if self.latest:
            self.latest.is_running = False
