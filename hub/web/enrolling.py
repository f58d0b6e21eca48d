"""The panel on which things get their tags."""

from typing import Any

from flask import Blueprint

from hub.referee.live import Referee
from hub.rules import enrolment
from hub.rules.game import ONLY
from hub.web.context import part
from hub.web.page import Page
from hub.web.plugins import STAFF, Panel, Plugin


def _context(page: Page) -> dict[str, Any]:
    game = page.game
    latest = part(Referee).query_journal(lambda journal: journal.latest(1))
    return {
        "tags": {thing: tagged.tags for thing, (_, tagged) in game.setup.tagged.items()},
        "untagged": enrolment.untagged(game),
        "awaited": enrolment.awaited(game),
        "mode": game.enrolling.get(ONLY),
        "last": next((entry for entry in latest if entry.input["do"] == "enrol"), None),
    }


PLUGIN = Plugin(
    blueprint=Blueprint("enrolling", __name__),
    panels=[Panel("enrol", "parts/enrolling.html", _context, STAFF)],
)
