"""Ship, as the referee sees it."""

from collections.abc import Iterable
from datetime import datetime
from random import Random
from typing import Any

from hub.games.ship.model import Voyage
from hub.games.ship.rules import (
    badges,
    cards,
    casting,
    combat,
    diary,
    fights,
    items,
    mail,
    permissions,
    plots,
    purses,
    resources,
    upkeep,
    views,
)
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.dice import with_dice
from hub.games.ship.rules.phase_guards import guard_phases
from hub.rules import common
from hub.rules.game import Findings, Problem
from hub.rules.verdict import Input
from hub.rules.viewer import Viewer
from props.gamefile.zones import doubt_about


class Ship(Aboard):
    """Ship's rules: its actions, views and timers."""

    actions = guard_phases(
        common.actions
        | badges.actions
        | combat.actions
        | fights.actions
        | items.actions
        | cards.actions
        | mail.actions
        | resources.actions
        | purses.actions
        | plots.actions
        | casting.actions
        | diary.actions
    )
    first_phase = "running"
    help_pauses = False

    @property
    def epoch(self) -> datetime:
        return self.file.local_time(0)

    def follow_setup(self, before: Voyage | None) -> None:
        badges.follow_players(self, before)
        cards.follow_items(self, before)
        purses.follow_players(self)
        casting.follow_departures(self, before)

    def check(self) -> Findings:
        """Return the set-up check. Ship has no start to refuse, so it gives only warnings."""
        warnings = []
        if not self.setup.players:
            warnings.append(Problem("no_players", "Nobody is aboard. Add players, here or at the desk."))
        if not self.setup.central_hours:
            message = "Central never opens, so nobody can use the safe. Add central_hours."
            warnings.append(Problem("central_never_open", message))
        for item_id, item in sorted(self.items.items()):
            if item.owner and item.within == "safe" and item.receipt is None:
                message = f"items.{item_id} is in the safe with no receipt, so only staff can take it out."
                warnings.append(Problem("no_receipt", message))
        if doubt := doubt_about(self.setup.timezone):
            warnings.append(Problem("timezone_doubt", f"timezone: {doubt}"))
        for key in ("central_hours", "quiet_hours"):
            doubts = filter(None, (span.doubt() for span in getattr(self.setup, key)))
            warnings += [Problem("hours_doubt", f"{key}: {doubt}") for doubt in doubts]
        return Findings(warnings=warnings)

    def state(self) -> dict[str, Any]:
        return views.whole_state(self)

    def live_state(self) -> dict[str, Any]:
        return views.live_state(self)

    def view(self, viewer: Viewer) -> dict[str, Any]:
        return views.view(self, viewer)

    def brief_view(self, viewer: Viewer) -> dict[str, Any]:
        if len(self.setup.players) <= views.LARGE_CAST:
            return super().brief_view(viewer)
        return views.abridged_state(self) if viewer.role == "gm" else views.view(self, viewer, abridged=True)

    def permit(self, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
        return permissions.permit(self, viewer, given, scanned)

    def is_discreet(self, given: Input) -> bool:
        """Return whether its fields could give away an anonymous writer, a secret or a hiding place."""
        return given["do"] in ("send", "reply", "read", "report", "block", "confide", "plant")

    def running_light(self, node: str) -> str:
        return "ready"

    def prepare(self, given: Input, dice: Random) -> Input:
        return with_dice(self, given, dice)

    def pass_time(self) -> None:
        upkeep.pass_time(self)
        plots.deliver_due(self)

    def deadline(self) -> float | None:
        timers = (upkeep.deadline(self), plots.deadline(self))
        return min((t for t in timers if t is not None), default=None)

    def conclude(self) -> None:
        upkeep.conclude(self)

    def standing(self) -> str:
        if self.phase == "over":
            return "The voyage is over."
        online = sum(health.online for health in self.health.values())
        return f"{super().standing()} Players on-line: {online} of {len(self.setup.players)}."

    def on_paper(self) -> Voyage:
        """Return the game with today's items, money and secrets, for printing a packet again."""
        confided = views.confidences(self)
        sheets = {
            player: sheet.model_copy(
                update={
                    "money": purses.balance(self, player) / 100,
                    "secrets": "\n\n".join([sheet.secrets, *(it["text"] for it in confided[player])]).strip(),
                }
            )
            for player, sheet in self.setup.players.items()
        }
        return self.setup.with_things(cards.as_listings(self), sheets)

    def present(self) -> Iterable[str]:
        """Return the players who are on-line. The others may be asleep in another hotel."""
        return [player for player in self.setup.players if self.health[player].online]

    def absence(self, player: str) -> str | None:
        return None if self.health[player].online else "off-line"

    def last_seen(self, player: str) -> tuple[str, float | None] | None:
        if (seen := self.sightings.get(player)) is None:
            return None
        return self.setup.name_of(seen.node, "nodes"), seen.t
