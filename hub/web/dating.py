"""Dates the deeds that a phone did out of reach, but never before the hub last heard from it.

Otherwise a player could read that she has been caught, and then say that she had escaped just before.
"""

import math
import threading
from typing import NamedTuple

from flask import request

from hub.referee.live import Referee
from hub.rules.viewer import Viewer
from props.errors import InvalidInputError

AGE_HEADER = "Pfahler-Age"
WAITING_COOKIE = "pfahler-waiting"
PROMPT_S = 2
"""A deed that is younger than this simply counts now."""
MOST_EXCUSED = 20


class _Contact(NamedTuple):
    round: str
    t: float
    excused: int = 0


class Contacts:
    """When the hub last heard from each viewer in this round. A restart forgets it."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._lock = threading.Lock()
        self._last: dict[Viewer, _Contact] = {}

    def note(self, viewer: Viewer) -> None:
        """Count this request as word from the viewer.

        As the link comes back, a reload or another tab can get in ahead of the deeds. So a phone sets a
        cookie while any wait, and its first few requests with that cookie are not counted.
        """
        with self._lock:
            last = self._contact(viewer)
            if WAITING_COOKIE in request.cookies and last.excused < MOST_EXCUSED:
                self._last[viewer] = last._replace(excused=last.excused + 1)
            else:
                self._last[viewer] = _Contact(last.round, self._referee.clock.now())

    def date(self, viewer: Viewer) -> float | None:
        """Return the `t` at which this request's deed counts, or None for now."""
        try:
            age = float(request.headers.get(AGE_HEADER, 0))
        except ValueError:
            age = math.nan
        if not 0 <= age < math.inf:
            raise InvalidInputError(f"{AGE_HEADER}: give the seconds since the deed was done, 0 or more.")
        now = self._referee.clock.now()
        with self._lock:
            last = self._contact(viewer)
            t = max(now - age, last.t)
            is_late = now - t >= PROMPT_S
            self._last[viewer] = last._replace(t=t if is_late else now)
        return t if is_late else None

    def _contact(self, viewer: Viewer) -> _Contact:
        last, current = self._last.get(viewer), self._referee.round
        return last if last and last.round == current else _Contact(current, -math.inf)
