"""The visitor's taps. They take the players' way: through a node, the broker and the gateway."""

import threading
from collections.abc import Callable

from hub.demo.stage import Stage
from hub.referee.live import Referee
from hub.rules.verdict import Verdict, refuse
from props.errors import InvalidInputError, quoted, suggestion

LINES_SEARCHED = 20
ANSWERS_KEPT = 100
NO_VERDICT = refuse("no_verdict", "The node has no verdict yet. It keeps the tap until it gets one.")


class Visitor:
    def __init__(self, referee: Referee, new_stage: Callable[[], Stage]) -> None:
        self._referee = referee
        self._new_stage = new_stage
        self._lock = threading.Lock()
        self._answers: dict[str, Verdict] = {}

    def touch(self, node: str, thing: str | None, side: str, key: str | None = None) -> Verdict:
        """Tap a player's or a prop's tag, or with no thing press the node's button. A key acts once."""
        with self._lock:
            if key in self._answers:
                return self._answers[key]
            verdict = self._touch(node, thing, side)
            if key:
                self._answers = dict([*self._answers.items(), (key, verdict)][-ANSWERS_KEPT:])
            return verdict

    def has_answered(self, key: str | None) -> bool:
        return key in self._answers

    def _touch(self, node: str, thing: str | None, side: str) -> Verdict:
        stage, before = self._new_stage(), self._referee.last_line
        setup = stage.game.setup
        if not stage.can_tap(node):
            simulated = filter(stage.can_tap, setup.nodes)
            raise InvalidInputError(
                f"node: there is no simulated node {quoted(node)}. {suggestion(node, simulated)}"
            )
        if thing is None:
            stage.press(node)
        elif stage.can_tap(node, thing):
            stage.tap(node, thing, side)
        else:
            wearers = dict.fromkeys(setup.tag_owners.values())
            raise InvalidInputError(f"tag: there is no tag for {quoted(thing)}. {suggestion(thing, wearers)}")
        latest = self._referee.query_journal(lambda journal: journal.latest(LINES_SEARCHED))
        since = [entry for entry in latest if entry.line > before]
        return next((entry.verdict for entry in since if entry.sender == f"node:{node}"), NO_VERDICT)
