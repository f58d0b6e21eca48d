"""Driving the running copy, on a thread of its own."""

from hub.referee.live import Referee
from hub.storage.running_copy import RunningCopy

COPY_TURN_S = 0.25
AT_REST_S = 2.0
"""How often the secrets and the clocks are copied while no input comes."""
TOO_FAR_BEHIND_S = 10.0


class Copying:
    def __init__(self, referee: Referee, copy: RunningCopy) -> None:
        self._referee = referee
        self._copy = copy
        self._version = -1
        self._last_began = referee.clock.seconds()

    def do(self) -> None:
        """Copy what is new, once."""
        referee, now = self._referee, self._referee.clock.seconds()
        has_news = referee.version != self._version and not self._copy.fault
        if has_news or now >= self._last_began + AT_REST_S:
            self._version, self._last_began = referee.version, now
            self._catch_up()

    def finish(self) -> None:
        """Copy the last lines, once no more can come."""
        self._catch_up()
        self._copy.close()

    @property
    def problem(self) -> str | None:
        """What to tell the game master, if the copy is failing or stuck. For any thread."""
        if self._copy.fault is None and self._referee.clock.seconds() > self._last_began + TOO_FAR_BEHIND_S:
            return f"The copy in {self._copy.folder} has fallen behind, because its disk does not answer."
        return self._copy.fault

    def _catch_up(self) -> None:
        with self._referee.query_journal(lambda journal: journal.frozen()) as journal:
            self._copy.catch_up(int(journal.path.stem), journal)
