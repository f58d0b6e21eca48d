"""What a hub does as time passes: timers, saving its clock, backups, and alerts about its own faults."""

from contextlib import suppress

from hub.app.copying import Copying
from hub.mqtt.broker import OwnBroker
from hub.mqtt.gateway import Gateway
from hub.notices import Notices
from hub.referee.live import Referee
from hub.storage.answered import missing_lines
from hub.storage.backups import Backups
from hub.storage.errors import StorageError
from hub.storage.rounds import Rounds
from hub.storage.secret_store import SecretStore
from props.errors import PfahlerError

TURN_S = 0.2
CLOCK_S = 5.0
BACKUP_S = 120.0
DOWNTIME_UNKNOWN = (
    "The hub's machine was restarted, and it is not known for how long it was off, so the game's clock "
    "stood still. A node that stayed on will set it right, or set it from this browser."
)


class Maintenance:
    """Making one starts nothing. One thread calls `do` every `TURN_S`."""

    def __init__(
        self,
        referee: Referee,
        rounds: Rounds,
        secret_store: SecretStore,
        notices: Notices,
        gateway: Gateway,
        broker: OwnBroker | None = None,
        copying: Copying | None = None,
    ) -> None:
        self._referee = referee
        self._rounds = rounds
        self._secret_store = secret_store
        self._notices = notices
        self._gateway = gateway
        self._broker = broker
        self._copying = copying
        self._next_clock = self._next_backup = 0.0
        self._round: str | None = None
        self._marked = -1
        self._admitted: set[str] = set()
        self._told: dict[str, str | None] = {}

    def do(self) -> None:
        referee = self._referee
        now = referee.clock.seconds()
        with suppress(StorageError):  # The referee keeps the fault, and it is told below.
            referee.run_timers()
            if now >= self._next_clock or referee.fault:
                self._next_clock = now + CLOCK_S
                self._gateway.save_clocks()
                if self._marked != (version := referee.version):
                    self._marked = version
                    referee.sync_mark()
        nodes = set(referee.setup.nodes)
        if self._broker and nodes != self._admitted:
            with suppress(PfahlerError, OSError):  # A full disk is told already; this is tried again.
                self._broker.admit(nodes)
                self._admitted = nodes
        self._tell("cannot_store", referee.fault and f"{referee.fault} Nodes keep their taps until then.")
        self._tell("no_broker", self._gateway.link.problem)
        self._tell("copy_behind", self._copying.problem if self._copying else None)
        self._tell("downtime_unknown", None if referee.clock.sure else DOWNTIME_UNKNOWN)
        if self._round != referee.round:
            self._round, self._next_backup = referee.round, now
            self._tell_of_lost_lines()
        if now >= self._next_backup:
            self._next_backup = now + BACKUP_S
            self.back_up()
        self._tell("secrets_restored", self._secret_store.repaired)

    def back_up(self) -> None:
        with suppress(PfahlerError):  # Whatever stops this is told by the backup, or as the referee's fault.
            self._referee.save_snapshot()
        try:
            with self._rounds.changing:
                Backups(self._rounds).make(self._referee.round_number)
            self._secret_store.back_up()
        except (PfahlerError, OSError) as error:
            self._tell("no_backup", f"No backup could be made: {error}")
        else:
            self._tell("no_backup", None)

    def _tell_of_lost_lines(self) -> None:
        """Raise an alert about the lines that `pfahler restore` could not bring back."""
        lost = self._referee.query_journal(lambda journal: journal.fact("lost"))
        self._tell(
            "lines_lost",
            lost
            and f"This round was restored without {missing_lines(*lost)} of its journal. "
            "Ask whether anyone called for help, and enter again what happened.",
        )

    def _tell(self, code: str, message: str | None) -> None:
        """Raise an alert as a fault begins, and take it down as it ends."""
        if message != self._told.get(code):
            self._told[code] = message
            self._notices.withdraw(code)
            if message:
                self._notices.post(code, message)
