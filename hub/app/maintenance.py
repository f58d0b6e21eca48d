"""What a hub does as time passes: timers, saving its clock, backups, and telling of its own troubles."""

from contextlib import suppress

from hub.context import Hub
from hub.storage.backups import Backups
from hub.storage.store import StorageError
from props.errors import PfahlerError

TURN_S = 0.2
CLOCK_S = 5.0
BACKUP_S = 120.0
DOWNTIME_UNKNOWN = (
    "The hub's machine was restarted, and it is not known for how long it was off, so the game's clock "
    "stood still. A node that stayed on will set it right, or set it from this browser."
)


class Maintenance:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._next_clock = self._next_backup = 0.0
        self._round = hub.referee.round
        self._admitted: set[str] = set()
        self._told: dict[str, str | None] = {}

    def do(self) -> None:
        hub = self._hub
        now = hub.referee.clock.seconds()
        with suppress(StorageError):  # The referee keeps the fault, and it is told below.
            hub.referee.run_timers()
            if now >= self._next_clock or hub.referee.fault:
                self._next_clock = now + CLOCK_S
                hub.gateway.save_clocks()
        nodes = set(hub.referee.setup.nodes)
        if hub.broker and nodes != self._admitted:
            with suppress(PfahlerError, OSError):  # A full disk is told already; this is tried again.
                hub.broker.admit(nodes)
                self._admitted = nodes
        self._tell(
            "cannot_store", hub.referee.fault and f"{hub.referee.fault} Nodes keep their taps until then."
        )
        self._tell("no_broker", hub.gateway.link.problem)
        self._tell("downtime_unknown", None if hub.referee.clock.sure else DOWNTIME_UNKNOWN)
        if now >= self._next_backup or self._round != hub.referee.round:
            self._next_backup, self._round = now + BACKUP_S, hub.referee.round
            self.back_up()

    def back_up(self) -> None:
        try:
            with self._hub.rounds.changing:
                Backups(self._hub.rounds).make()
        except (PfahlerError, OSError) as error:
            self._tell("no_backup", f"No backup could be made: {error}")
        else:
            self._tell("no_backup", None)

    def _tell(self, code: str, message: str | None) -> None:
        """Raise an alert as a trouble begins, and take it down as it ends."""
        if message != self._told.get(code):
            self._told[code] = message
            self._hub.notices.withdraw(code)
            if message:
                self._hub.notices.post(code, message)
