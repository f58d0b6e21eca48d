"""A button or a door switch, between a pin and ground."""

from typing import Any


class Switch:
    """`pin` is a gpiozero input. A level counts once it has held for `settle_s`, as contacts bounce."""

    def __init__(self, pin: Any, settle_s: float) -> None:
        self.closed: bool | None = None
        self._pin = pin
        self._settle_s = settle_s
        self._level: bool | None = None
        self._since = 0.0

    def changed(self, now: float) -> bool:
        """Look at the pin. The first steady level is a change too."""
        if (level := bool(self._pin.is_active)) != self._level:
            self._level, self._since = level, now
        if level == self.closed or now - self._since < self._settle_s:
            return False
        self.closed = level
        return True
