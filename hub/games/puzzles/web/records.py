"""The figures over all teams, as a page and as CSV."""

import csv
import io
import threading
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from flask import Response

from hub.games.puzzles import figures
from hub.games.puzzles.figures import Cell, Team
from hub.games.puzzles.rules.play import Play
from hub.games.puzzles.web.routes import blueprint, game_of
from hub.storage import history
from hub.storage.rounds import Rounds
from hub.story.archive import began
from hub.story.spreadsheet import BOM, as_text
from hub.web.context import own_part, part
from hub.web.page import Page, render, the_page
from props.errors import PfahlerError
from props.gamefile.fields import id_from

TEAMS_CHARTED = 40
PLACES_SHOWN = 50
DOTS_A_PUZZLE = 100
STEPS_S = (5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400)
MOST_MARKS = 6


class Played(NamedTuple):
    teams: list[Team]
    damaged: list[str]
    """What is wrong with the rounds that cannot be read."""


class Records:
    """The record of each past round. A past round never changes, so it is read from the disk once."""

    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._lock = threading.Lock()
        self._past: dict[int, Team | None] = {}
        self._began: dict[int, datetime] = {}

    def played(self, in_play: Play) -> Played:
        found = Played([], [])
        with self._lock:
            *earlier, current = self._rounds.numbers()
            for number in earlier:
                try:
                    found.teams.extend(filter(None, [self._past_team(number)]))
                except PfahlerError as error:
                    found.damaged.extend(error.problems)
            self._past = {number: self._past[number] for number in earlier if number in self._past}
            if current not in self._began:
                with self._rounds.read(current) as journal:
                    self._began = {current: began(journal)}
            found.teams.extend(filter(None, [figures.team_of(current, self._began[current], in_play)]))
        return found

    def _past_team(self, number: int) -> Team | None:
        if number not in self._past:
            with self._rounds.read(number) as journal:
                game = history.reopen(journal)
                self._past[number] = (
                    figures.team_of(number, began(journal), game) if isinstance(game, Play) else None
                )
        return self._past[number]


def teams_so_far(page: Page) -> Played:
    """Return the record of every round that counts in the figures."""
    return own_part(Records, lambda: Records(part(Rounds))).played(game_of(page))


@blueprint.get("/puzzles/figures")
def figures_page() -> str:
    """Render the charts and the leaderboard."""
    page = the_page("gm")
    room, (teams, damaged) = game_of(page).setup, teams_so_far(page)
    puzzles, charted = figures.by_puzzle(room, teams), teams[-TEAMS_CHARTED:]
    longest = max(
        (attempt.seconds or 0 for it in puzzles for attempt in it.times[-DOTS_A_PUZZLE:]), default=0
    )
    return render(
        "puzzles/figures.html",
        room=room,
        damaged=damaged,
        summary=figures.summary(teams),
        best=figures.leaderboard(teams)[:PLACES_SHOWN],
        teams=charted,
        team_marks=_marks(max([room.limit_s or 0, *(team.score_s or team.played_s for team in charted)])),
        puzzles=puzzles,
        puzzle_marks=_marks(max([longest, *(it.median_s or 0 for it in puzzles)])),
        hardest=max((it for it in puzzles if it.median_s and not it.optional), key=_hardness, default=None),
        most_dots=DOTS_A_PUZZLE,
    )


@blueprint.get("/puzzles/<any(teams, puzzles):table>.csv")
def spreadsheet(table: str) -> Response:
    """Send the figures of the teams or of the puzzles as CSV."""
    page = the_page("gm")
    room, teams = game_of(page).setup, teams_so_far(page).teams
    rows = figures.team_rows(room, teams) if table == "teams" else figures.puzzle_rows(room, teams)
    response = Response(_as_csv(rows), mimetype="text/csv")
    name = f"{id_from(room.title) or 'pfahler'}-{table}.csv"
    response.headers["Content-Disposition"] = f"attachment; filename={name}"
    return response


def _as_csv(rows: Iterable[list[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return BOM + text.getvalue()


def _hardness(puzzle: figures.PuzzleFigures) -> tuple[int, float]:
    return puzzle.stuck, puzzle.median_s or 0


def _marks(longest: float) -> range:
    """Return the round times along an axis that reaches at least this far."""
    step = next((step for step in STEPS_S if step * MOST_MARKS >= longest), int(longest / MOST_MARKS) + 1)
    return range(0, int(max(longest, 1) + step - 0.001) + 1, step)
