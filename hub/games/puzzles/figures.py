"""Figures over all the teams that have played: times, hints, wins, and where they stick."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from statistics import mean, median
from typing import NamedTuple

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.play import Play

Cell = str | float | None


class Attempt(NamedTuple):
    """One team's work on one puzzle that opened for it, or that was solved for it."""

    seconds: float | None
    """From its opening to its solving, or to the end of the round. None if it never opened."""
    solved: bool
    by_hand: bool
    hints: int
    wrong: int


class Team(NamedTuple):
    """The record of one finished round."""

    round: int
    began: datetime
    name: str
    result: str
    """`won`, `lost`, or `ended` by the game master."""
    played_s: float
    hints: int
    score_s: float | None
    in_overtime: bool
    attempts: dict[str, Attempt]


class Summary(NamedTuple):
    """The figures over all teams."""

    teams: int
    won: int
    won_in_overtime: int
    median_win_s: float | None
    mean_hints: float | None


class PuzzleFigures(NamedTuple):
    """The figures of one puzzle over all teams."""

    puzzle: str
    name: str
    optional: bool
    reached: int
    solved: int
    overridden: int
    """How often the game master solved it, unless it is a `manual` one."""
    stuck: int
    """The teams whose round ended without a win while it was open."""
    median_s: float | None
    """Over all the teams for which it opened. One that never solved it counts with the time that it had."""
    hints: int
    wrong: int
    times: tuple[Attempt, ...]


def team_of(number: int, began: datetime, game: Play) -> Team | None:
    """Return a round's record, or None if it is not over or was only practice."""
    tally = game.tally
    if game.phase != "over" or tally.practice:
        return None
    attempts = {p: _attempt(game, p) for p in game.setup.puzzles if game.state_of(p) != "waiting"}
    name = tally.team or f"Team {number}"
    return Team(
        number,
        began,
        name,
        tally.result or "ended",
        game.played,
        tally.hints,
        game.score,
        tally.past_limit,
        attempts,
    )


def summary(teams: Sequence[Team]) -> Summary:
    """Count the wins, and take the median time to win and the mean of the hints."""
    winners = [team for team in teams if team.score_s is not None]
    return Summary(
        len(teams),
        len(winners),
        sum(team.in_overtime for team in winners),
        _median([team.played_s for team in winners]),
        mean(team.hints for team in teams) if teams else None,
    )


def leaderboard(teams: Iterable[Team]) -> list[tuple[int, Team]]:
    """Return the winners with their places, by score.

    Those whose scores show the same second share a place.
    """
    ranked = sorted((t for t in teams if t.score_s is not None), key=lambda t: (t.score_s, t.round))
    places: dict[int, int] = {}
    return [(places.setdefault(int(team.score_s or 0), place), team) for place, team in enumerate(ranked, 1)]


def by_puzzle(room: Room, teams: Sequence[Team]) -> list[PuzzleFigures]:
    """Return the figures of each puzzle that the room has now."""
    return [_figures(room, name, teams) for name in room.puzzles]


def team_rows(room: Room, teams: Iterable[Team]) -> Iterator[list[Cell]]:
    """Yield a heading, and then a row for each team, with its seconds on each puzzle that it solved."""
    yield [
        "round",
        "began",
        "team",
        "result",
        "played_s",
        "hints",
        "score_s",
        *(f"{p}_s" for p in room.puzzles),
    ]
    for team in teams:
        attempts = map(team.attempts.get, room.puzzles)
        began = f"{team.began:%Y-%m-%d %H:%M:%S}"
        facts: list[Cell] = [
            team.round,
            began,
            team.name,
            team.result,
            team.played_s,
            team.hints,
            team.score_s,
        ]
        yield [*facts, *(attempt.seconds if attempt and attempt.solved else None for attempt in attempts)]


def puzzle_rows(room: Room, teams: Sequence[Team]) -> Iterator[list[Cell]]:
    """Yield a heading, and then a row for each puzzle."""
    columns = ["puzzle", "name", "reached", "solved", "overridden", "stuck", "median_s", "hints", "wrong"]
    yield list(columns)
    for figures in by_puzzle(room, teams):
        yield [getattr(figures, column) for column in columns]


def _attempt(game: Play, puzzle: str) -> Attempt:
    solved, hints, wrong = game.solved.get(puzzle), game.hints_used(puzzle), game.effort(puzzle).wrong
    opened_s = (solved or game.open[puzzle]).opened_s
    seconds = None if opened_s is None else round((solved.solved_s if solved else game.played) - opened_s, 3)
    return Attempt(seconds, solved is not None, bool(solved and solved.by_hand), hints, wrong)


def _figures(room: Room, name: str, teams: Sequence[Team]) -> PuzzleFigures:
    puzzle = room.puzzles[name]
    tried = [(team, team.attempts[name]) for team in teams if name in team.attempts]
    attempts = tuple(attempt for _, attempt in tried)
    return PuzzleFigures(
        name,
        room.title_of(name),
        puzzle.optional,
        reached=len(attempts),
        solved=sum(attempt.solved for attempt in attempts),
        overridden=sum(attempt.by_hand and puzzle.kind != "manual" for attempt in attempts),
        stuck=sum(not (attempt.solved or puzzle.optional or team.result == "won") for team, attempt in tried),
        median_s=_median([attempt.seconds for attempt in attempts if attempt.seconds is not None]),
        hints=sum(attempt.hints for attempt in attempts),
        wrong=sum(attempt.wrong for attempt in attempts),
        times=tuple(attempt for attempt in attempts if attempt.seconds is not None),
    )


def _median(values: Sequence[float]) -> float | None:
    return round(median(values), 3) if values else None
