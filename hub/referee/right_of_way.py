"""Lets long work, such as a preview, stand still while a tap is in hand.

Python runs one thread at a time. Beside a busy thread, a tap would wait for its turn again after each of
its system calls.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Step = TypeVar("Step")

GRACE_S = 0.05
"""Work waits this long in all, and then only as long as it has run. So a flood of taps cannot stop it."""


class RightOfWay:
    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self.taken = threading.Lock()
        """Held by the thread that answers taps, while it has anything to do."""
        self._seconds = seconds

    def giving_way(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Yield each step once no tap is in hand. The caller must hold no lock that a tap needs."""
        began, waited = self._seconds(), 0.0
        for step in steps:
            if self.taken.locked():
                now = self._seconds()
                ran = now - began - waited
                if (allowed := GRACE_S + ran - waited) > 0:
                    if self.taken.acquire(timeout=allowed):
                        self.taken.release()
                    waited += self._seconds() - now
            yield step
