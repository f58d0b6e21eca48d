"""The reports that the hub answered last, to be sent again if another hub takes its place.

A hub that goes on from a copy may lack the last few. One that has them knows them for repeats.
"""

import json

from props.protocol import Payload

KEPT_S = 30
MOST_KEPT = 50


class Answered:
    """Keeps those reports in memory, as JSON, which takes a third of the room of a dict."""

    def __init__(self, most: int = MOST_KEPT) -> None:
        self._most = most
        self._instance: object = None
        self._kept: list[tuple[float, str]] = []
        self._again: list[str] = []

    @property
    def to_repeat(self) -> Payload | None:
        """The report that goes before all that are in the outbox."""
        return json.loads(self._again[0]) if self._again else None

    def keep(self, report: Payload, now: float) -> None:
        """Note a report that has got its verdict."""
        if self._again:
            self._again.pop(0)
        text = json.dumps({key: report[key] for key in report if key != "shown"}, separators=(",", ":"))
        self._kept.append((now, text))
        del self._kept[: -self._most]

    def hear_hub(self, instance: object, now: float) -> bool:
        """Note the hub's heartbeat. True if it is another hub than before, with reports to repeat."""
        is_another, self._instance = self._instance not in (None, instance), instance
        if is_another:
            self._again, self._kept = [text for _, text in self._kept] + self._again, []
        while self._kept and now - self._kept[0][0] > KEPT_S:
            self._kept.pop(0)
        return is_another and bool(self._again)

    def forget(self) -> None:
        self._kept, self._again = [], []
