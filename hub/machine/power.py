"""Keeping the machine awake, and reading its battery."""

from contextlib import ExitStack
from importlib.util import find_spec
from typing import NamedTuple

LOW_PERCENT = 20


class Battery(NamedTuple):
    percent: int
    is_plugged_in: bool

    @property
    def is_low(self) -> bool:
        return not self.is_plugged_in and self.percent <= LOW_PERCENT


def battery() -> Battery | None:
    """Return how the battery stands, or None if the machine has none."""
    if not find_spec("psutil"):
        return None  # A 32-bit Pi, for which it has no wheel.
    import psutil

    found = psutil.sensors_battery()
    return Battery(round(found.percent), found.power_plugged is not False) if found else None


class StayAwake:
    """Stops the machine from going to sleep by itself. Shutting the lid is beyond any program's say."""

    def __init__(self) -> None:
        self.is_asked = False
        self.is_granted = False
        self._held = ExitStack()

    def ask(self, awake: bool) -> None:
        """Begin or end the request. Call it from one thread only."""
        if awake == self.is_asked:
            return
        self.is_asked, self.is_granted = awake, False
        self._held.close()
        if awake:
            from wakepy import keep

            self.is_granted = bool(self._held.enter_context(keep.running(on_fail="pass")).active)
