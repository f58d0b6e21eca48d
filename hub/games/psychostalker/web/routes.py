"""What this game's routes share."""

from typing import cast

from hub.games.psychostalker.evening.records import Record, Records
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.referee.live import Referee
from hub.storage.rounds import Rounds
from hub.web.context import own_part, part
from hub.web.page import Page
from hub.web.plugins import blueprint_for

blueprint = blueprint_for("hub.games.psychostalker.web")


def night(page: Page) -> ChaseRound:
    return cast(ChaseRound, page.game)


def records() -> Records:
    return own_part(Records, lambda: Records(part(Rounds)))


def rounds_so_far(page: Page) -> list[Record]:
    """The past rounds, and the current one if its result is confirmed."""
    if not page.view["confirmed"]:
        return records().past()
    return records().all(part(Referee).last_line)
