"""What this game's routes share."""

from typing import cast

from hub.games.psychostalker.evening.records import Record, Records
from hub.games.psychostalker.evening.turns import in_turn
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.referee.live import Referee
from hub.storage.rounds import Rounds
from hub.web.context import own_part, part
from hub.web.page import Page
from hub.web.plugins import blueprint_for

blueprint = blueprint_for("hub.games.psychostalker.web")


def chase_round(page: Page) -> ChaseRound:
    """Return the round that this page shows."""
    return cast(ChaseRound, page.game)


def records() -> Records:
    return own_part(Records, lambda: Records(part(Rounds)))


def staying(page: Page) -> list[str]:
    """Return those who would play the next round: all but who sits out or has gone home."""
    game = chase_round(page)
    return [player for player in game.setup.players if not game.absence(player)]


def next_stalkers(page: Page) -> list[str]:
    """Return those whose turn it is to stalk, once the round's result is confirmed."""
    if not page.view["confirmed"]:
        return []
    return in_turn(rounds_so_far(page), staying(page))[: chase_round(page).setup.house.stalkers]


def rounds_so_far(page: Page) -> list[Record]:
    """Return the past rounds, and the current one if its result is confirmed."""
    if not page.view["confirmed"]:
        return records().past()
    return records().all(part(Referee).last_line)
