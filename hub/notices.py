"""The hub's own alerts, about nodes, the link and the disk. They are no part of the rules or the journal."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

log = logging.getLogger("pfahler")

PREFIX = "hub:"
MOST = 200
NEVER_DROPPED = ("help", "cannot_store")


class Notices:
    def __init__(self, now: Callable[[], float]) -> None:
        self.version = 0
        self._now = now
        self._lock = threading.Lock()
        self._standing: dict[str, dict[str, Any]] = {}

    def post(self, code: str, message: str, about: str = "") -> None:
        """Raise an alert, unless the same one stands."""
        key = f"{PREFIX}{code}:{about}"
        with self._lock:
            if key in self._standing:
                return
            if len(self._standing) >= MOST:
                self._make_room()
            self._standing[key] = {"id": key, "code": code, "message": message, "t": self._now()}
            self.version += 1
        log.warning("%s", message)

    def withdraw(self, code: str, about: str = "") -> None:
        self.dismiss(f"{PREFIX}{code}:{about}")

    def dismiss(self, key: str) -> None:
        with self._lock:
            if self._standing.pop(key, None):
                self.version += 1

    def standing(self) -> list[dict[str, Any]]:
        with self._lock:
            return list(self._standing.values())

    def _make_room(self) -> None:
        """Drop the oldest of the commonest kind, so that a flood of one kind pushes out only its own."""
        codes = (notice["code"] for notice in self._standing.values())
        for code, _ in Counter(code for code in codes if code not in NEVER_DROPPED).most_common(1):
            del self._standing[next(key for key, notice in self._standing.items() if notice["code"] == code)]
