"""The model's own time. It passes only as the bus works or the driver sleeps."""


class ModelClock:
    def __init__(self) -> None:
        self._now = 0.0

    def monotonic(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += seconds
