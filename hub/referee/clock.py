"""A round's time, `t`. It goes by the kernel's clock, so setting the wall clock changes nothing."""

import platform
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BOOT_COUNT_KEY = r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters"


def kernel_seconds() -> float:
    """Seconds since the machine started, on a clock that runs on while a laptop's lid is shut."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        # There `time.monotonic` stops during sleep, and this clock does not.
        return time.clock_gettime(time.CLOCK_MONOTONIC_RAW)
    return time.monotonic()


def kernel_boot() -> str | None:
    """Return a name for this run of the machine, or None if the system gives none."""
    try:
        if sys.platform == "win32":
            import winreg

            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, BOOT_COUNT_KEY) as key:
                return f"{platform.node()}:{winreg.QueryValueEx(key, 'BootId')[0]}"
        if sys.platform == "darwin":
            asking = ["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"]
            return subprocess.run(asking, capture_output=True, text=True).stdout.strip() or None
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return None


class Clock:
    def __init__(self, seconds: Callable[[], float] = kernel_seconds, boot: str | None = None) -> None:
        self.seconds = seconds
        self.shift = -seconds()
        """What to add to the kernel's seconds to get `t`."""
        self.sure = True
        """False while it is not known how long the hub was down."""
        self._boot = boot or kernel_boot()

    def now(self) -> float:
        return round(self.seconds() + self.shift, 3)

    def mark(self) -> dict[str, Any]:
        """Return what a restarted hub needs to go on."""
        return {"t": self.now(), "boot": self._boot, "shift": self.shift, "sure": self.sure}

    def resumed(self, mark: dict[str, Any] | None, last_t: float) -> "Clock":
        """Return a clock that goes on from a journal's mark, or starts at `last_t` in a new journal."""
        clock = Clock(self.seconds, self._boot)
        if mark and self._boot and mark["boot"] == self._boot:
            clock.shift, clock.sure = mark["shift"], mark["sure"]
            clock.shift += max(0.0, last_t - clock.now())
        else:
            clock.shift = max(last_t, mark["t"] if mark else last_t) - self.seconds()
            clock.sure = mark is None
        return clock

    def learn(self, t: float) -> None:
        """Move on to a time that a node or a browser gives. The clock never goes backwards."""
        self.shift += max(0.0, t - self.now())
        self.sure = True
