"""The leaderboard: points for what each player did in the rounds whose results are confirmed."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hub.games.psychostalker.evening.records import Record
from hub.games.psychostalker.model import Chase
from hub.rules.game import ONLY
from hub.story.spreadsheet import BOM, as_text

DEEDS = {"escape": "escapes", "kill": "kills", "hit": "hits", "wand": "slayings"}
"""Each key of `[scores]`, and the column that counts it."""


class Standing(NamedTuple):
    rank: int
    """Those with equal points share one."""
    player: str
    name: str
    points: int
    last_round: int
    """The points from the latest confirmed round."""
    rounds: int
    wins: int
    stalked: int
    escapes: int
    kills: int
    hits: int
    slayings: int


def leaderboard(records: Iterable[Record], setup: Chase) -> list[Standing]:
    """Everyone who has played a confirmed round, the best first. `setup` gives the points for all rounds."""
    confirmed = [record for record in records if record.was_played and record.is_confirmed]
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, str] = {}
    for record in confirmed:
        result = record.game.results.get(ONLY)
        for player in record.players:
            names[player] = (setup if player in setup.players else record.game.setup).name_of(
                player, "players"
            )
            deeds = record.deeds.get(player, Counter())
            points = sum(deeds[deed] * getattr(setup.scores, deed) for deed in DEEDS)
            totals[player].update(
                {column: deeds[deed] for deed, column in DEEDS.items()},
                points=points,
                last_round=points if record is confirmed[-1] else 0,
                rounds=1,
                wins=int(result is not None and player in result.winners),
                stalked=int(player in record.game.venue.stalkers),
            )
    standings: list[Standing] = []
    for player in sorted(totals, key=lambda player: (-totals[player]["points"], names[player].casefold())):
        is_tied = standings and standings[-1].points == totals[player]["points"]
        rank = standings[-1].rank if is_tied else len(standings) + 1
        standings.append(Standing(rank, player, names[player], **totals[player]))
    return standings


def as_csv(standings: Iterable[Standing]) -> str:
    """Return the leaderboard as a spreadsheet, in which no name can become a formula."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Standing._fields)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in standings)
    return BOM + sheet.getvalue()
