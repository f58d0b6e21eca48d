"""The hub's side of the protocol in docs/mqtt.md."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic_core import to_json

from hub.mqtt.clock_sync import ClockSync
from hub.mqtt.fair_queue import FairQueue, Waiting
from hub.mqtt.link import Link
from hub.mqtt.node_state import NodeStates
from hub.mqtt.presence import Presence
from hub.mqtt.report_handler import ReportHandler
from hub.mqtt.reports import (
    BadReportError,
    Report,
    check_version,
    read_boot,
    read_report,
    read_seconds,
)
from hub.notices import Notices
from hub.referee.live import Referee
from hub.referee.transaction import Transaction
from hub.rules.verdict import Verdict, refuse
from hub.storage.errors import StorageError
from props import protocol
from props.broker import BrokerAddress
from props.errors import InvalidInputError, quoted, suggestion
from props.signals import FLASHES, flash_show

LONGEST_ID = 64
SWEEP_S = 0.5
# A cluster stalls while it gets over the loss of a member. Nodes that all called again would keep it down.
CLUSTER_PATIENCE_S = 45


class Gateway:
    """Making one starts nothing. It runs while its `link` is entered."""

    def __init__(
        self, referee: Referee, notices: Notices, address: BrokerAddress, topics: protocol.Topics
    ) -> None:
        self.names = topics
        self._instance = secrets.token_hex(6)
        self._more_status: protocol.Payload = {}
        self._referee = referee
        self._notices = notices
        self._seconds = referee.clock.seconds
        self.link = Link(address, (topics.hub_status, self._status(online=False)), referee.right_of_way)
        self.link.add(self)
        self.roster = Presence(self._seconds, notices)
        self._queue = FairQueue(notices)
        self._clocks = ClockSync(referee)
        self._reports = ReportHandler(referee, self._clocks, notices)
        self._states = NodeStates(referee, notices, self.link, topics)
        self._next_heartbeat = self._next_sweep = 0.0

    def show(self, node: str, show: dict[str, Any], name: str = "show") -> None:
        """Have a node play a signal once. From any thread."""
        self.link.publish(self.names.node(node, "show"), protocol.encode({"flash": name, "show": show}))

    def repeat_states(self, nodes: Iterable[str]) -> None:
        """Send these nodes their states again. On the link's thread."""
        self._states.publish_again(nodes)

    def expect_a_cluster(self) -> None:
        """Retain no node's state, and have everyone wait longer for the broker. Before the link starts."""
        self._states.retains = False
        self.link.keepalive_s = self._more_status["patience_s"] = CLUSTER_PATIENCE_S
        # All of these are repeated or asked for again. At QoS 1, RabbitMQ would write each to its disk.
        self.link.sent_lightly = (self.names.hub_status, "/state", "/verdict")

    def save_clocks(self) -> None:
        """Store the hub's time and the nodes'. From any thread. Raises StorageError."""
        self._clocks.transact(Transaction.save_clock)

    def sweep(self) -> None:
        listed = self._referee.setup.nodes
        self.roster.sweep(listed)
        self._states.forget_all_but([*listed, *self.roster.heard_of()])

    def topics(self) -> list[str]:
        return [*(self.names.node("+", leaf) for leaf in protocol.NODE_WRITES), self.names.hub_status]

    def connected(self) -> None:
        self._states.publish_again([*self._referee.setup.nodes, *self.roster.heard_of()])
        self._next_heartbeat = 0.0

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        # A retained report would count again at each restart, and a retained status proves nothing.
        if retained:
            return
        node, leaf = self.names.split(topic) or ("", "")
        if 0 < len(node) <= LONGEST_ID:
            if leaf == "report" and len(payload) > protocol.MAX_PAYLOAD:
                self._read(node, payload)  # It is refused at once, so that the queues stay small.
            elif leaf == "report":
                self._queue.put(Waiting(node, payload, self._seconds()))
            elif leaf == "status":
                with suppress(InvalidInputError):
                    self._hear_status(node, protocol.decode(payload))
        elif topic == self.names.hub_status:
            with suppress(InvalidInputError):
                self._hear_hub(protocol.decode(payload))

    def work(self) -> bool:
        if self._queue:
            self._serve(self._queue.take())
        if self._clocks.is_behind:
            with suppress(StorageError):  # The referee keeps the fault, and maintenance tries again.
                self.save_clocks()
        self._states.publish_due()
        now = self._seconds()
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + protocol.HEARTBEAT_S
            self.link.publish(self.names.hub_status, self._status(online=True), retain=True)
        if now >= self._next_sweep:
            self._next_sweep = now + SWEEP_S
            self.sweep()
        return bool(self._queue)

    def _serve(self, batch: list[Waiting]) -> None:
        reports = [(report, heard) for node, payload, heard in batch if (report := self._read(node, payload))]
        for report, verdict in self._reports.answer(reports) if reports else ():
            self._answer(report.node, report.boot, report.seq, verdict)
        self.link.flush()
        for report, _ in reports:
            self._hear(report.node, None if report.sent_s is None else report.boot)

    def _read(self, node: str, payload: bytes) -> Report | None:
        """Return the report, or None for a bad one, which is counted and answered here."""
        try:
            return read_report(node, payload)
        except BadReportError as bad:
            self.roster.note_bad(node, str(bad))
            if bad.boot is not None and bad.seq is not None:
                self._answer(node, bad.boot, bad.seq, refuse("bad_report", f"It cannot be read: {bad}"))
            return None

    def _answer(self, node: str, boot: str, seq: int, verdict: Verdict) -> None:
        if (signal := verdict.signal) is not None and signal not in FLASHES:
            message = f"The rules answer {quoted(verdict.code)} with the flash {quoted(signal)}, "
            message += f"and there is none of that name. {suggestion(signal, FLASHES)}"
            self._notices.post("unknown_light", message, f"flash:{signal}")
            signal = None
        ending = _verdict_ending(verdict.ok, verdict.code, verdict.flash, signal)
        self.link.publish(
            self.names.node(node, "verdict"), b'{"boot":%s,"seq":%d,%s' % (to_json(boot), seq, ending)
        )

    def _hear(self, node: str, live_boot: str | None) -> None:
        if self.roster.hear(node, live_boot):
            self._states.publish_again([node])

    def _hear_status(self, node: str, status: protocol.Payload) -> None:
        check_version(status)
        if status.get("online") is not True:
            self.roster.note_will(node, status.get("boot"))
            return
        boot = read_boot(status) if "boot" in status else None
        self._hear(node, boot)
        self.roster.note_health(node, status)
        if boot is not None and (sent_s := read_seconds(status, "sent_ms")) is not None:
            self._clocks.hear((node, boot), sent_s, self._seconds())

    def _hear_hub(self, status: protocol.Payload) -> None:
        if status.get("online") is not True:
            # The will of an earlier connection has come late. Nodes believe it until they hear otherwise.
            self._next_heartbeat = 0.0
        elif status.get("instance") != self._instance:
            message = "Another hub answers the same nodes. Stop one, or give each its own --prefix."
            self._notices.post("second_hub", message)

    def _status(self, online: bool) -> bytes:
        return protocol.encode({"online": online, "instance": self._instance, **self._more_status})


@cache
def _verdict_ending(ok: bool, code: str, flash: str, signal: str | None) -> bytes:
    # No message: the rules' words can hold secrets, and a node has no screen.
    fields = {"ok": ok, "code": code, "flash": flash, "show": flash_show(signal or flash)}
    return protocol.encode(fields).removeprefix(b"{")
