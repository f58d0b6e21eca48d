"""Watching the machine while a hub runs, and raising an alert for what would stop the game."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hub.machine import power
from hub.notices import Notices
from hub.referee.live import Referee
from hub.rules.game import Game

log = logging.getLogger("pfahler")

LOOK_EVERY_S = 5.0


class MachineWatch:
    """Each alert is raised once, when its cause begins, so one that is dismissed stays away."""

    def __init__(
        self, referee: Referee, notices: Notices, url: Callable[[], str], shortfall: str | None, serves: bool
    ) -> None:
        """`shortfall` says why nodes cannot connect. `serves` is whether the hub serves a network."""
        self.awake = power.StayAwake()
        self._referee = referee
        self._notices = notices
        self._url = url
        self._shortfall = shortfall
        self._serves = serves
        self._first_url: str | None = None
        self._told: dict[str, str] = {}

    def look(self) -> None:
        if self._is_news("no_mosquitto", self._shortfall if self._referee.setup.nodes else None):
            self._notices.post("no_mosquitto", str(self._shortfall))
        if self._serves:
            self.awake.ask(self._referee.query(_is_in_play))
            self._watch_battery()
            self._watch_address()

    def _watch_battery(self) -> None:
        battery = power.battery()
        is_low = battery is not None and battery.is_low
        # It is said again at each further five per cent.
        if battery and self._is_news("low_battery", str((battery.percent - 1) // 5) if is_low else None):
            self._notices.post("low_battery", f"The hub's battery is at {battery.percent} %. Plug it in now.")

    def _watch_address(self) -> None:
        url = self._url()
        if self._first_url is None and "//127." not in url:
            self._first_url = url
        if self._is_news("address_changed", url if self._first_url not in (None, url) else None):
            self._notices.post(
                "address_changed",
                f"The hub is no longer at {self._first_url}, so phones and printed codes cannot reach it. "
                "Put this computer back on the game's network, with the address that it had.",
            )

    def _is_news(self, code: str, cause: str | None) -> bool:
        """Withdraw the alert if its cause has changed or gone, and return whether there is a new one."""
        if self._told.get(code) == cause:
            return False
        self._notices.withdraw(code)
        self._told.pop(code, None)
        if cause is not None:
            self._told[code] = cause
        return cause is not None


def _is_in_play(game: Game[Any]) -> bool:
    return game.phase != "over" or bool(game.calls)


@contextmanager
def watching(watch: MachineWatch) -> Iterator[None]:
    """Look again and again on one thread, which also ends the request to stay awake, as Windows wants."""
    stopping = threading.Event()

    def run() -> None:
        while not stopping.is_set():
            try:
                watch.look()
            except Exception:
                log.exception("The hub could not check on its computer, and goes on.")
            stopping.wait(LOOK_EVERY_S)
        watch.awake.ask(False)

    thread = threading.Thread(target=run, name="machine", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
