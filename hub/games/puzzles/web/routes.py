"""What this game's routes share."""

from typing import cast

from hub.games.puzzles.rules.game import Puzzles
from hub.web.page import Page
from hub.web.plugins import blueprint_for

blueprint = blueprint_for(__name__)


def game_of(page: Page) -> Puzzles:
    return cast(Puzzles, page.game)
