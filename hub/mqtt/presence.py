"""Which nodes are alive, and how they say that they are. Nothing here is stored."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from hub.notices import Notices
from props.errors import quoted
from props.protocol import SILENCE_S, Payload

MOST_STRANGERS = 100
NUMBERS = ("outbox", "rtt_ms", "rssi", "reader_resets", "battery_v")
FLAGS = ("low_voltage", "outbox_damaged")
WORDS = ("version", "board")
LONGEST_WORD = 40
FAULTS = {
    "reader": "The reader of {} does not answer. Check its wires and its 3.3 V.",
    "disk": "{} cannot write to its card, so a power cut would lose the taps that wait. Check the card.",
}
OUTBOX_DAMAGED = (
    "{} found its outbox emptied or damaged, so taps that waited there may be lost. "
    "Ask the players what they did there."
)


@dataclass
class _Node:
    heard: float | None = None
    """By the kernel's clock."""
    online: bool = False
    boot: str | None = None
    boot_before: tuple[str, float] | None = None
    health: dict[str, Any] = field(default_factory=dict)
    bad_reports: int = 0
    last_bad: str | None = None


class Presence:
    """Which nodes are on line. The gateway's thread writes; any thread may read."""

    def __init__(self, seconds: Callable[[], float], notices: Notices) -> None:
        self.version = 0
        """Grows when a node comes, goes or sends a bad report, but not with each heartbeat."""
        self._seconds = seconds
        self._notices = notices
        self._nodes: dict[str, _Node] = {}

    def is_online(self, node: str) -> bool:
        # With no broker nothing sweeps, so the silence is looked at here too.
        presence = self._nodes.get(node)
        return bool(presence and presence.online and self._seconds() - (presence.heard or 0) <= SILENCE_S)

    def hear(self, node: str, live_boot: str | None) -> bool:
        """Note a sign of life. True if the node has just come, or has started again."""
        presence = self._presence(node)
        now = self._seconds()
        is_news = not presence.online
        if live_boot is not None and live_boot != presence.boot:
            is_news = True
            # A restart goes from one boot to the next. Only two nodes go back and forth.
            before = presence.boot_before
            if before and before[0] == live_boot and now - before[1] < SILENCE_S:
                message = f"Two nodes call themselves {quoted(node)}. Give one of them another id."
                self._notices.post("duplicate_node", message, node)
            if presence.boot is not None and presence.heard is not None:
                presence.boot_before = (presence.boot, presence.heard)
            presence.boot = live_boot
        presence.heard, presence.online = now, True
        self.version += is_news
        return is_news

    def note_health(self, node: str, status: Payload) -> None:
        health: dict[str, Any] = {
            name: status[name]
            for name in NUMBERS
            if type(status.get(name)) in (int, float) and abs(status[name]) < 1e9
        }
        health |= {name: status[name] for name in FLAGS if isinstance(status.get(name), bool)}
        for name in WORDS:
            if isinstance(word := status.get(name), str) and word.isprintable():
                health[name] = word[:LONGEST_WORD]
        for part, fault in (
            FAULTS | ({"disk": OUTBOX_DAMAGED} if health.get("outbox_damaged") else {})
        ).items():
            if status.get(part) in ("ok", "fault"):
                health[part] = status[part]
            if health.get(part) == "fault":
                self._notices.post(f"{part}_fault", fault.format(quoted(node)), node)
            else:
                self._notices.withdraw(f"{part}_fault", node)
        self._presence(node).health = health

    def note_will(self, node: str, boot: object) -> None:
        # A broker may send the will of an old boot after the new one has spoken.
        if (presence := self._nodes.get(node)) and presence.online and boot in (None, presence.boot):
            presence.online = False
            self.version += 1

    def note_bad(self, node: str, cause: str) -> None:
        presence = self._presence(node)
        presence.bad_reports += 1
        presence.last_bad = cause
        self.version += 1
        self._notices.post("bad_report", f"{quoted(node)} sent a report that cannot be read: {cause}", node)

    def sweep(self, listed: Collection[str]) -> None:
        """Take silent nodes for offline, and forget strangers that are too many."""
        for node, presence in self._nodes.items():
            if presence.online and not self.is_online(node):
                presence.online = False
                self.version += 1
        strangers = [node for node in self._nodes if node not in listed]
        for node in sorted(strangers, key=lambda node: self._nodes[node].heard or 0)[:-MOST_STRANGERS]:
            del self._nodes[node]

    def describe(self, node: str) -> dict[str, Any]:
        presence = self._nodes.get(node, _Node())
        return {
            "online": self.is_online(node),
            "silent_s": None if presence.heard is None else round(self._seconds() - presence.heard),
            "bad_reports": presence.bad_reports,
            "last_bad": presence.last_bad,
            **presence.health,
        }

    def heard_of(self) -> list[str]:
        return sorted(self._nodes.copy())

    def _presence(self, node: str) -> _Node:
        return self._nodes.get(node) or self._nodes.setdefault(node, _Node())
