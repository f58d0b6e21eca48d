"""Seconds since the start, from a board's tick counter, which wraps round."""

from firmware.micro.port import time


class TickClock:
    """A clock that never wraps round. It must be read at least once in six days."""

    def __init__(self) -> None:
        self._ticks = time.ticks_ms()
        self._ms: int = 0

    def monotonic(self) -> float:
        ticks = time.ticks_ms()
        self._ms += int(time.ticks_diff(ticks, self._ticks))
        self._ticks = ticks
        return self._ms / 1000

    def sleep(self, seconds: float) -> None:
        time.sleep_us(round(seconds * 1_000_000))
