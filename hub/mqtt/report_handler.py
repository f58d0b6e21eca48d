"""From reports to verdicts. A verdict is a receipt, so none leaves here before its report is on the disk."""

import logging
from collections.abc import Sequence
from typing import Any

from hub.mqtt.clock_sync import ClockSync
from hub.mqtt.reports import Report
from hub.notices import Notices
from hub.referee.events import RoundBegun
from hub.referee.live import Referee
from hub.referee.transaction import Arrival, Transaction
from hub.rules.game import Game
from hub.rules.telling import tell
from hub.rules.verdict import Input, Verdict, refuse
from hub.storage.errors import StorageError
from props.errors import quoted

log = logging.getLogger("pfahler")

STALE = refuse("stale", "That happened in another round.")
HELD = refuse("held", "Nobody knows when that happened. The game master will rule on it.")
UNKNOWN_NODE = refuse("unknown_node", "This node is not in the game.")
IGNORED = refuse("ignored", "That means nothing at this node.")

Answer = tuple[Report, Verdict]


class ReportHandler:
    """Turns reports into inputs, and has the referee decide them."""

    def __init__(self, referee: Referee, clocks: ClockSync, notices: Notices) -> None:
        self._referee = referee
        self._clocks = clocks
        self._notices = notices
        referee.on_round_begun.listen(self._drop_alerts)

    def answer(self, reports: Sequence[tuple[Report, float]]) -> list[Answer]:
        """Answer reports, each with the kernel's time of its coming. If the disk fails, answer none."""
        for report, heard in reports:
            if report.sent_s is not None:
                self._clocks.hear((report.node, report.boot), report.sent_s, heard)
        boots = {(report.node, report.boot) for report, _ in reports}
        try:
            answers = self._clocks.transact(lambda transaction: self._answer(transaction, reports), boots)
        except StorageError:
            return []
        for report, verdict in answers:
            # A held report is not refused: the dashboard lists it for the game master to count.
            if report.shown_yes and not verdict.ok and verdict is not HELD:
                self._tell_of_false_green(report, verdict)
        return answers

    def _answer(self, transaction: Transaction, reports: Sequence[tuple[Report, float]]) -> list[Answer]:
        answers: list[Answer] = []
        arrivals: list[tuple[Report, Arrival]] = []
        for report, heard in reports:
            outcome = self._admit(transaction, report, heard)
            if isinstance(outcome, Verdict):
                answers.append((report, outcome))
            else:
                arrivals.append((report, outcome))
        return answers + _decide(transaction, arrivals) if arrivals else answers

    def _admit(self, transaction: Transaction, report: Report, heard: float) -> Arrival | Verdict:
        if report.round not in (None, self._referee.round):
            return STALE
        game, key = transaction.game, report.key
        if key in transaction.held:
            return HELD
        if (given := _input(game, report)) is None:
            return IGNORED if report.node in game.setup.nodes else UNKNOWN_NODE
        if (t := self._clocks.time_of((report.node, report.boot), report.at_s, heard)) is not None:
            return Arrival(t, given, f"node:{report.node}", key)
        if repeat := transaction.find(key):
            return repeat.receipt
        if report.node not in game.setup.nodes:
            return UNKNOWN_NODE
        transaction.hold(report.node, given, key)
        return HELD

    def _drop_alerts(self, _: RoundBegun) -> None:
        for notice in self._notices.standing():
            if notice["code"] == "shown_but_refused":
                self._notices.dismiss(notice["id"])

    def _tell_of_false_green(self, report: Report, verdict: Verdict) -> None:
        what = self._referee.query(lambda game: tell(game, _input(game, report) or {"do": report.type}))
        message = (
            f"{what}: {quoted(report.node)} had no hub and showed green, but it is refused. {verdict.message}"
        )
        self._notices.post("shown_but_refused", message, report.key)


def _input(game: Game[Any], report: Report) -> Input | None:
    """Return what a report means in this game, if anything."""
    if report.type in ("tap", "button"):
        return (
            {"do": report.type, "node": report.node, **report.fields} if report.type in game.actions else None
        )
    if report.node not in game.setup.nodes:
        return None
    if report.type == "contact":
        return game.contact_input(report.node, report.fields["open"])
    return game.holding_input(report.node, report.fields["uids"])


def _decide(transaction: Transaction, arrivals: list[tuple[Report, Arrival]]) -> list[Answer]:
    try:
        entries = transaction.decide([arrival for _, arrival in arrivals])
    except Exception:
        if len(arrivals) > 1:
            return [answer for arrival in arrivals for answer in _decide(transaction, [arrival])]
        # With no receipt its node would send it for ever, and nothing after it.
        report, arrival = arrivals[0]
        log.exception("The rules failed on %s. It is held for the game master.", arrival.input)
        transaction.hold(report.node, arrival.input, report.key)
        return [(report, HELD)]
    return [(report, entry.receipt) for (report, _), entry in zip(arrivals, entries, strict=True)]
