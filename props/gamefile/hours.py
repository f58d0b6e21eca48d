"""Hours of the week, written as "fri 18:00-24:00"."""

import re
from dataclasses import dataclass
from datetime import datetime

from props.errors import quoted

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY = 24 * 60

_TIME = r"([01]?[0-9]|2[0-4])[:.]([0-5][0-9])"
_SPAN = re.compile(rf"([a-z]{{3,9}})[.,]? {_TIME} ?(?:[-–—]|to) ?{_TIME}")


@dataclass(frozen=True)
class Span:
    """From `start` up to `end`, in minutes on the wall clock after the midnight that begins `day`.

    Monday is day 0. A span that runs past midnight has an `end` over 1,440.
    """

    day: int
    start: int
    end: int

    @classmethod
    def parse(cls, text: object) -> "Span":
        found = _SPAN.fullmatch(" ".join(text.lower().split())) if isinstance(text, str) else None
        days = [number for number, day in enumerate(DAYS) if found and day.startswith(found[1])]
        if found and days:
            start, end = int(found[2]) * 60 + int(found[3]), int(found[4]) * 60 + int(found[5])
            if start == end:
                raise ValueError(f"{quoted(text)} ends when it starts. A whole day is 00:00-24:00.")
            if start < DAY and end <= DAY:
                return cls(days[0], start, end if end > start else end + DAY)
        what = quoted(text) if isinstance(text, str) else "this"
        raise ValueError(
            f'{what} is not a span of hours. Write a day and two 24-hour times, such as "sat 09:00-17:30".'
        )

    def doubt(self) -> str | None:
        """Ask about a span that runs through the night, if it reads like hours on a 12-hour clock."""
        end = self.end - DAY
        if not (0 < end < 12 * 60 and end + 12 * 60 > self.start and self.start < 13 * 60):
            return None
        meant = Span(self.day, self.start, end + 12 * 60)
        return (
            f'"{self}" lasts {(self.end - self.start) / 60:.3g} hours, into the next morning. '
            f'Did you mean {str(meant)[-5:]}? Times are on the 24-hour clock: "{meant}".'
        )

    def holds(self, local: datetime) -> bool:
        minute = (local.weekday() - self.day) % 7 * DAY + local.hour * 60 + local.minute
        return self.start <= minute < self.end

    def __str__(self) -> str:
        end = self.end - DAY if self.end > DAY else self.end
        return f"{DAYS[self.day][:3]} {self.start // 60:02}:{self.start % 60:02}-{end // 60:02}:{end % 60:02}"
