"""What this game's routes share."""

from typing import cast

from hub.rules.psychostalker.night import Night
from hub.web.page import Page
from hub.web.plugins import blueprint_for

blueprint = blueprint_for("hub.web.psychostalker")


def night(page: Page) -> Night:
    return cast(Night, page.game)
