"""From reports to verdicts. A verdict is a receipt, so none leaves here before its report is on the disk."""

import logging
from collections.abc import Sequence

from hub.mqtt.clock_sync import Boots
from hub.mqtt.reports import Report
from hub.notices import Notices
from hub.referee.live import Arrival, Referee
from hub.rules.telling import tell
from hub.rules.verdict import Input, Verdict, refuse
from hub.storage.store import StorageError
from props.errors import quoted

log = logging.getLogger("pfahler")

STALE = refuse("stale", "That happened in another round.")
HELD = refuse("held", "Nobody knows when that happened. The game master will rule on it.")
UNKNOWN_NODE = refuse("unknown_node", "This node is not in the game.")
IGNORED = refuse("ignored", "That means nothing at this node.")

Answer = tuple[Report, Verdict]


class Desk:
    def __init__(self, referee: Referee, notices: Notices) -> None:
        self.boots = Boots(referee)
        self._referee = referee
        self._notices = notices

    def answer(self, reports: Sequence[tuple[Report, float]]) -> list[Answer]:
        """Answer reports, each with the kernel's time of its coming. If the disk fails, answer none."""
        try:
            with self._referee.lock:
                answers = self._answer(reports)
                for report, verdict in answers:
                    if report.shown_yes and not verdict.ok:
                        self._tell_of_false_green(report, verdict)
                return answers
        except StorageError:
            return []

    def _answer(self, reports: Sequence[tuple[Report, float]]) -> list[Answer]:
        for report, heard in reports:
            if report.sent_s is not None:
                self.boots.hear((report.node, report.boot), report.sent_s, heard)
        answers: list[Answer] = []
        arrivals: list[tuple[Report, Arrival]] = []
        for report, heard in reports:
            outcome = self._admit(report, heard)
            if isinstance(outcome, Verdict):
                answers.append((report, outcome))
            else:
                arrivals.append((report, outcome))
        return answers + self._decide(arrivals) if arrivals else answers

    def _admit(self, report: Report, heard: float) -> Arrival | Verdict:
        referee = self._referee
        if report.round not in (None, referee.round):
            return STALE
        if report.key in referee.held:
            return HELD
        if (given := self._input(report)) is None:
            return IGNORED if report.node in referee.game.setup.nodes else UNKNOWN_NODE
        t = self.boots.time_of((report.node, report.boot), report.at_s, heard)
        if t is not None:
            self.boots.keep_order(report.node, t)
            return Arrival(t, given, f"node:{report.node}", report.key)
        if repeat := referee.journal.find(report.key):
            return repeat.receipt
        return self._hold(report, given) if report.node in referee.game.setup.nodes else UNKNOWN_NODE

    def _input(self, report: Report) -> Input | None:
        if report.type == "contact":
            game = self._referee.game
            return (
                game.contact_input(report.node, report.fields["open"])
                if report.node in game.setup.nodes
                else None
            )
        return {"do": report.type, "node": report.node, **report.fields}

    def _decide(self, arrivals: list[tuple[Report, Arrival]]) -> list[Answer]:
        shifts = self.boots.unstored({(report.node, report.boot) for report, _ in arrivals})
        try:
            entries = self._referee.decide([arrival for _, arrival in arrivals], shifts=shifts)
        except StorageError:
            raise
        except Exception:
            if len(arrivals) > 1:
                return [answer for arrival in arrivals for answer in self._decide([arrival])]
            # With no receipt its node would send it for ever, and nothing after it.
            report, arrival = arrivals[0]
            log.exception("The rules failed on %s. It is held for the game master.", arrival.input)
            return [(report, self._hold(report, arrival.input))]
        self.boots.stored(shifts)
        return [(report, entry.receipt) for (report, _), entry in zip(arrivals, entries, strict=True)]

    def _hold(self, report: Report, given: Input) -> Verdict:
        self._referee.hold(report.node, given, report.key)
        return HELD

    def _tell_of_false_green(self, report: Report, verdict: Verdict) -> None:
        what = tell(self._referee.game, self._input(report) or {"do": report.type})
        message = (
            f"{what}: {quoted(report.node)} had no hub and showed green, but it is refused. {verdict.message}"
        )
        self._notices.post("shown_but_refused", message, report.key)
