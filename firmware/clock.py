"""The time that hardware runs on: the `time` module, or the chip model's own clock."""

from typing import Protocol


class Clock(Protocol):
    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...
