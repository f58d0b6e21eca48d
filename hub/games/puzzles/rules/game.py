"""Puzzles, as the referee sees it."""

from collections.abc import Iterable
from typing import Any

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules import checks, editing, indicators, permissions, sensing, timers, views
from hub.games.puzzles.rules.play import Play, actions
from hub.rules.game import Findings
from hub.rules.indicators import Indicator
from hub.rules.tables import Change
from hub.rules.telling import clock
from hub.rules.verdict import Input, Verdict
from hub.rules.viewer import Viewer

__all__ = ["Puzzles", "sensing"]


class Puzzles(Play):
    actions = actions
    never_backdated = frozenset({"answer", "ask_hint"})
    indicator_groups = indicators.GROUPS

    def follow_setup(self, before: Room | None) -> None:
        editing.follow_setup(self, before)

    def check(self) -> Findings:
        return checks.findings(self.setup)

    def state(self) -> dict[str, Any]:
        return views.whole_state(self)

    def view(self, viewer: Viewer) -> dict[str, Any]:
        return views.view(self, viewer)

    def permit(self, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
        return permissions.permit(self, viewer, given)

    def verdict_for(self, viewer: Viewer, given: Input, verdict: Verdict) -> Verdict:
        return permissions.verdict_for(verdict)

    def pass_time(self) -> None:
        timers.pass_time(self)

    def deadline(self) -> float | None:
        return timers.deadline(self)

    def conclude(self) -> None:
        timers.follow_limit(self)

    def contact_input(self, node: str, is_open: bool) -> Input:
        return {"do": "contact", "node": node, "open": is_open}

    def holding_input(self, node: str, uids: list[str]) -> Input:
        return {"do": "holding", "node": node, "uids": uids}

    def running_light(self, node: str) -> str:
        """Return a node's light, which is green once every puzzle that uses it is solved."""
        puzzles = self.setup.puzzles_at.get(node)
        return "unlocked" if puzzles and all(puzzle in self.solved for puzzle in puzzles) else "ready"

    def node_fields(self, node: str) -> dict[str, Any]:
        return {"holding": True, "relay": any(map(self.is_on, self.setup.relays.get(node, ())))}

    def nodes_showing(self, change: Change) -> Iterable[str]:
        setup = self.setup
        if change.table != self.solved.name or change.key not in setup.puzzles:
            return ()
        relays = (setup.outputs[output].node for output in setup.outputs_of.get(change.key, ()))
        return [*setup.puzzles[change.key].nodes, *filter(None, relays)]

    def indicator_keys(self) -> Iterable[str]:
        return indicators.keys(self)

    def indicator(self, key: str) -> Indicator | None:
        return indicators.indicator(self, key)

    def indicators_showing(self, change: Change) -> Iterable[str]:
        return indicators.showing(self, change)

    def needs_tag(self, thing: str) -> bool:
        return thing in self.setup.props

    def standing(self) -> str:
        solved = f"{sum(p in self.solved for p in self.setup.required)} of {len(self.setup.required)} solved."
        if (score := self.score) is not None:
            return f"The team has won, with a score of {clock(score)}."
        return f"The team has lost, with {solved}" if self.tally.result else f"{super().standing()} {solved}"
