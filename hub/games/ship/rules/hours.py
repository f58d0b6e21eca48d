"""Hours that come round each week, on the wall clock of the game's time zone."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from props.gamefile.hours import DAY, Span

# A span that the clocks skip in spring comes round again a week later.
FORTNIGHT_S = 14 * 24 * 3600
QUARTER = 15


class Hours(NamedTuple):
    spans: Sequence[Span]
    local_time: Callable[[float], datetime]

    def hold(self, t: float) -> bool:
        local = self.local_time(t)
        return any(span.holds(local) for span in self.spans)

    def next_change(self, t: float, ahead: float = FORTNIGHT_S) -> float | None:
        """Return the `t` at which these hours next begin or end, or None if not within `ahead`."""
        if not self.spans:
            return None
        # The clocks change on a quarter hour, so only those and the spans' own minutes need a look.
        minutes = sorted({0} | {edge % QUARTER for span in self.spans for edge in (span.start, span.end)})
        now, local = self.hold(t), self.local_time(t)
        quarter = round(t - local.minute % QUARTER * 60 - local.second - local.microsecond / 1e6, 3)
        while quarter <= t + ahead:
            for moment in (quarter + minute * 60 for minute in minutes):
                if t < moment <= t + ahead and self.hold(moment) != now:
                    return moment
            quarter = self._skip_to_an_edge(quarter + QUARTER * 60)
        return None

    def _skip_to_an_edge(self, quarter: float) -> float:
        """Return the next quarter hour in which a span could begin or end, unless the clocks change first."""
        local = self.local_time(quarter)
        edges = (edge for span in self.spans for edge in (span.start, span.end))
        minutes = min((edge - local.hour * 60 - local.minute) % DAY for edge in edges)
        later = quarter + minutes // QUARTER * QUARTER * 60
        return later if self._has_one_offset(quarter - QUARTER * 60, later) else quarter

    def _has_one_offset(self, t: float, later: float) -> bool:
        return self.local_time(t).utcoffset() == self.local_time(later).utcoffset()
