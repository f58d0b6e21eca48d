"""A button or a door switch, between a pin and ground."""

from collections.abc import Callable


class Switch:
    """`is_closed` reads the pin. A level counts once it has held for `settle_s`, as contacts bounce."""

    def __init__(self, is_closed: Callable[[], bool], settle_s: float) -> None:
        self.closed: bool | None = None
        self._is_closed = is_closed
        self._settle_s = settle_s
        self._level: bool | None = None
        self._since = 0.0

    def changed(self, now: float) -> bool:
        """Look at the pin. The first steady level is a change too."""
        if (level := self._is_closed()) != self._level:
            self._level, self._since = level, now
        if level == self.closed or now - self._since < self._settle_s:
            return False
        self.closed = level
        return True
