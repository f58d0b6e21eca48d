"""What this game's routes share."""

from typing import cast

from hub.games.psychostalker.rules.night import Night
from hub.web.page import Page
from hub.web.plugins import blueprint_for

blueprint = blueprint_for("hub.games.psychostalker.web")


def night(page: Page) -> Night:
    return cast(Night, page.game)
