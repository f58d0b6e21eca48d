"""When a report happened. A Pi has no clock to trust, so each boot's own time is mapped to the hub's."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from math import inf
from operator import attrgetter
from typing import TypeVar

from hub.referee.events import RoundBegun
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.storage.store import Journal, Shifts
from props.protocol import SILENCE_S

WINDOW_S = 600.0
MOST_BOOTS = 4096
MOST_HEARD = 50_000
WORTH_STORING_S = 0.02
QUICKEST_REBOOT_S = 1.0

Boot = tuple[str, str]
Result = TypeVar("Result")


class Delays:
    """The least of (the hub's clock - the node's) over the last ten minutes of contact.

    The least is the message that waited least on the way. The window forgets, because clocks drift.
    """

    def __init__(self) -> None:
        self._contact = 0.0
        self._last_heard: float | None = None
        self._rising: deque[tuple[float, float]] = deque()

    def add(self, heard: float, difference: float) -> None:
        if self._last_heard is not None:
            self._contact += min(max(heard - self._last_heard, 0.0), SILENCE_S)
        self._last_heard = heard
        while self._rising and self._rising[-1][1] >= difference:
            self._rising.pop()
        # Only one a second is kept, so that a flood cannot grow the list.
        if not self._rising or self._contact - self._rising[-1][0] >= 1:
            self._rising.append((self._contact, difference))
        while self._rising[0][0] < self._contact - WINDOW_S:
            self._rising.popleft()

    @property
    def least(self) -> float:
        return self._rising[0][1]


class ClockSync:
    """The clock of each node's boot. Its state changes only within transactions, so it needs no lock."""

    def __init__(self, referee: Referee) -> None:
        self.is_behind = False
        """Whether the journal lacks a boot that has been heard. Taps from it would be held after a crash."""
        self._referee = referee
        self._clock = referee.clock
        self._heard: deque[tuple[Boot, float, float]] = deque(maxlen=MOST_HEARD)
        # Measured against the kernel's seconds, so they stay true when `t` is moved on or starts again.
        self._live: OrderedDict[Boot, Delays] = OrderedDict()
        self._stored = referee.query_journal(Journal.shifts)
        self._last_times = referee.query_journal(Journal.last_times)
        self._opened_t = referee.query_journal(attrgetter("opened_t"))
        referee.on_round_begun.listen(self._begin_round)

    def hear(self, boot: Boot, sent_s: float, heard: float) -> None:
        """Note a message that left the node at `sent_s` and came at `heard`, by the kernel's clock."""
        self._heard.append((boot, sent_s, heard))
        if boot not in self._live:
            self.is_behind = True

    def transact(self, work: Callable[[Transaction], Result], boots: set[Boot] | None = None) -> Result:
        """Run `work`, which may call `time_of`, and store with it the clocks of these boots, or of all."""
        if self.is_behind:
            self.is_behind, boots = False, None

        def run(transaction: Transaction) -> tuple[Result, dict[Boot, float], Shifts]:
            while self._heard:
                self._measure(transaction, *self._heard.popleft())
            result = work(transaction)
            if shifts := self._unstored(self._live if boots is None else boots):
                transaction.save_shifts(shifts)
            return result, self._stored, shifts

        result, stored, shifts = self._referee.transact(run)
        stored.update(shifts)
        return result

    def time_of(self, boot: Boot, at_s: float | None, heard: float) -> float | None:
        """Return the `t` of a report: never past now, nor before the node's last.

        None if the boot is unknown.
        """
        if at_s is None:
            t = heard + self._clock.shift
        elif (shift := self._shift(boot)) is not None:
            t = at_s + shift
        else:
            return None
        sender = f"node:{boot[0]}"
        t = min(max(round(t, 3), self._last_times.get(sender, self._opened_t)), self._clock.now())
        self._last_times[sender] = t
        return t

    def _measure(self, transaction: Transaction, boot: Boot, sent_s: float, heard: float) -> None:
        clock = self._clock
        if (delays := self._live.get(boot)) is None:
            delays = Delays()
            if (stored := self._stored.get(boot)) is not None:
                if not clock.sure and sent_s + stored > clock.now() + QUICKEST_REBOOT_S:
                    # This node ran on while the hub's machine was off, so it knows for how long.
                    transaction.learn_time(sent_s + stored)
                delays.add(heard, stored - clock.shift)
            self._live[boot] = delays
            if len(self._live) > MOST_BOOTS:
                self._live.popitem(last=False)
        self._live.move_to_end(boot)
        delays.add(heard, heard - sent_s)

    def _unstored(self, boots: Iterable[Boot]) -> Shifts:
        """Return the shifts of these boots that the journal lacks or has out of date."""
        return {
            boot: shift
            for boot in boots
            if (shift := self._shift(boot)) is not None
            and abs(shift - self._stored.get(boot, inf)) > WORTH_STORING_S
        }

    def _shift(self, boot: Boot) -> float | None:
        delays = self._live.get(boot)
        return delays.least + self._clock.shift if delays else self._stored.get(boot)

    def _begin_round(self, event: RoundBegun) -> None:
        self._stored, self._last_times, self._opened_t = {}, {}, event.opened_t
        self.is_behind = True
