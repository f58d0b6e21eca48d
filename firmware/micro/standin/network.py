"""A radio for MicroPython on a computer. It joins if the bench says that the network is in reach."""

from typing import Any

machine: Any = __import__("machine")

STA_IF = 0
STAT_IDLE, STAT_GOT_IP, STAT_NO_AP_FOUND = 0, 3, -2


def country(code: str) -> None:
    """Do nothing, since the computer's own network has no such setting."""


class WLAN:
    """Like a board's, it does not come back by itself once it has lost the network."""

    PM_NONE = 0

    def __init__(self, interface: int) -> None:
        self._is_on = self._has_joined = False

    def active(self, on: bool) -> None:
        self._is_on = on

    def config(self, pm: int) -> None:
        self.power_saving = pm

    def connect(self, name: str, password: str) -> None:
        self._has_joined = self._is_on

    def disconnect(self) -> None:
        self._has_joined = False

    def isconnected(self) -> bool:
        self._has_joined = self._has_joined and bool(self.status("rssi"))
        return self._has_joined

    def status(self, what: str | None = None) -> int:
        if what is None:
            return STAT_GOT_IP if self._has_joined else STAT_NO_AP_FOUND
        return int(machine.stand_in.signal_strength())

    def ifconfig(self) -> tuple[str, ...]:
        return ("0.0.0.0",) * 4
