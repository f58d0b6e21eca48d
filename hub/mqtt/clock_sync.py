"""When a report happened. A Pi has no clock to trust, so each boot's own time is mapped to the hub's."""

from collections import OrderedDict, deque

from hub.referee.live import Referee
from hub.storage.store import Shifts
from props.protocol import SILENCE_S

WINDOW_S = 600.0
MOST_BOOTS = 4096
WORTH_STORING_S = 0.02
QUICKEST_REBOOT_S = 1.0

Boot = tuple[str, str]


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


class Boots:
    """Call with the referee's lock held."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._round: str | None = None
        # Measured against the kernel's seconds, so they stay true when `t` is moved on or starts again.
        self._live: OrderedDict[Boot, Delays] = OrderedDict()
        self._stored: dict[Boot, float] = {}
        self._last_times: dict[str, float] = {}
        self._follow_round()

    def hear(self, boot: Boot, sent_s: float, heard: float) -> None:
        """Note a message that left the node at `sent_s` and came at `heard`, by the kernel's clock."""
        self._follow_round()
        clock = self._referee.clock
        if (delays := self._live.get(boot)) is None:
            delays = Delays()
            if (stored := self._stored.get(boot)) is not None:
                if not clock.sure and sent_s + stored > clock.now() + QUICKEST_REBOOT_S:
                    # This node ran on while the hub's machine was off, so it knows for how long.
                    self._referee.learn_time(sent_s + stored)
                delays.add(heard, stored - clock.shift)
            self._live[boot] = delays
            if len(self._live) > MOST_BOOTS:
                self._live.popitem(last=False)
        self._live.move_to_end(boot)
        delays.add(heard, heard - sent_s)

    def time_of(self, boot: Boot, at_s: float | None, heard: float) -> float | None:
        """The `t` of a report: never past now, nor before the node's last. None if the boot is unknown."""
        self._follow_round()
        referee = self._referee
        if at_s is None:
            t = heard + referee.clock.shift
        elif (shift := self._shift(boot)) is not None:
            t = at_s + shift
        else:
            return None
        earliest = self._last_times.get(f"node:{boot[0]}", referee.opened_t)
        return min(max(round(t, 3), earliest), referee.clock.now())

    def keep_order(self, node: str, t: float) -> None:
        self._last_times[f"node:{node}"] = t

    def unstored(self, boots: set[Boot] | None = None) -> Shifts:
        """The shifts of these boots, or of all, that the journal lacks or has out of date."""
        self._follow_round()
        shifts = {boot: self._shift(boot) for boot in (self._live if boots is None else boots)}
        return {
            boot: shift
            for boot, shift in shifts.items()
            if shift is not None and abs(shift - self._stored.get(boot, float("inf"))) > WORTH_STORING_S
        }

    def stored(self, shifts: Shifts) -> None:
        self._stored.update(shifts)

    def _shift(self, boot: Boot) -> float | None:
        delays = self._live.get(boot)
        return delays.least + self._referee.clock.shift if delays else self._stored.get(boot)

    def _follow_round(self) -> None:
        if self._round != self._referee.round:
            self._round = self._referee.round
            self._stored = self._referee.journal.shifts()
            self._last_times = self._referee.journal.last_times()
