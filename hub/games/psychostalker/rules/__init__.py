"""PsychoStalker, the horror chase. docs/psychostalker.md is its rule book."""

from collections.abc import Iterable
from typing import Any

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rules import (  # noqa: F401  Importing a module lists its actions.
    blows,
    ending,
    fields,
    layout,
    nodes,
    permissions,
    setup_check,
    state,
    taking_part,
    taps,
    timers,
    views,
)
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.venue import venue_of
from hub.rules.game import ONLY, Findings
from hub.rules.tables import Change
from hub.rules.verdict import Input, Verdict
from hub.rules.viewer import Viewer
from props.errors import InvalidInputError


class PsychoStalker(ChaseRound):
    actions = fields.actions
    has_host = True

    def follow_setup(self, before: Chase | None) -> None:
        layout.follow_setup(self, before)

    def edited(self, patch: dict[str, Any]) -> Chase:
        setup = super().edited(patch)
        if self.phase != "setup" and venue_of(setup).stalkers != self.venue.stalkers:
            raise InvalidInputError(
                "players: the stalker cannot change once the game has begun. Start a new round."
            )
        return setup

    def check(self) -> Findings:
        return Findings(list(setup_check.errors(self)), list(setup_check.warnings(self)))

    def state(self) -> dict[str, Any]:
        return state.whole(self)

    def view(self, viewer: Viewer) -> dict[str, Any]:
        return views.view(self, viewer)

    def permit(self, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
        return permissions.permit(self, viewer, given, scanned)

    def sees_all(self, viewer: Viewer) -> bool:
        return views.sees_all(self, viewer)

    def undoes_only(self, viewer: Viewer) -> str | None:
        return None if viewer.role == "gm" or self.phase == "setup" or self.looking else "killed"

    def verdict_for(self, viewer: Viewer, given: Input, verdict: Verdict) -> Verdict:
        return views.verdict_for(self, viewer, verdict)

    def pass_time(self) -> None:
        timers.pass_time(self)

    def deadline(self) -> float | None:
        return timers.deadline(self)

    def conclude(self) -> None:
        ending.look_for_the_end(self)
        timers.follow_head_start(self)
        if self.looking and self.phase != "paused":
            self.looking.remove(ONLY)

    def running_light(self, node: str) -> str:
        return nodes.running_light(self, node)

    def contact_input(self, node: str, is_open: bool) -> Input | None:
        return {"do": "contact", "door": node, "open": is_open} if nodes.is_door(self, node) else None

    def opens_for(self, node: str) -> list[str] | None:
        return nodes.opens_for(self, node) if nodes.is_door(self, node) else None

    def nodes_showing(self, change: Change) -> Iterable[str]:
        return nodes.showing(self, change)

    def standing(self) -> str:
        return ending.outcome(self) if self.phase == "over" else super().standing()

    def needs_tag(self, thing: str) -> bool:
        return setup_check.needs_tag(self, thing)

    def present(self) -> Iterable[str]:
        return [p for p, person in self.people.items() if person.role != "gone" or p in self.calls]

    def absence(self, player: str) -> str | None:
        if self.people[player].role != "gone":
            return None
        return "sits out" if self.setup.players[player].role == "out" else "went home"

    def last_seen(self, player: str) -> tuple[str, float | None] | None:
        person = self.people[player]
        has_played = person.seen is not None or self.setup.players[player].role != "out"
        return (self.where(person.at), person.seen) if has_played else None

    def still_stands(self, t: float, given: Input) -> bool:
        """Return whether the victim of this kill has not been revived since."""
        victim = self.people.get(blows.victim_named(self, given) or "")
        return victim is not None and victim.died == t


GAME = PsychoStalker
