"""The time limit, and the gaps of timed sequences. Both go by the seconds of play."""

from hub.games.puzzles.rules.play import Play
from hub.rules.game import ONLY
from hub.rules.rows import Phase


def pass_time(game: Play) -> None:
    """Apply the time limit, and forget the sequences whose gap has run out."""
    if game.phase == "running" and (limit := game.time_limit) is not None and game.played >= limit:
        _run_out(game, game.time_at(limit), limit)
    if game.lapses:
        for puzzle in sorted(p for p in game.lapses if game.played > _lapses_at(game, p)):
            game.lapses.remove(puzzle)
            game.progress.remove(puzzle)


def follow_limit(game: Play) -> None:
    """Apply the time limit after an input, which may have moved it to before or after the present."""
    if game.phase in ("running", "paused"):
        if (limit := game.time_limit) is not None and game.played >= limit:
            _run_out(game, game.t, game.played)
        elif game.tally.past_limit:
            game.tallies.change(ONLY, past_limit=False)


def deadline(game: Play) -> float | None:
    """Return the `t` at which the limit or a sequence's gap next runs out, or None."""
    if game.phase != "running":
        return None
    ends = [_lapses_at(game, puzzle) for puzzle in game.lapses]
    if game.time_limit is not None and not game.tally.past_limit:
        ends.append(game.time_limit)
    return game.time_at(min(ends)) if ends else None


def _lapses_at(game: Play, puzzle: str) -> float:
    return round(game.lapses[puzzle].last_s + (game.setup.puzzles[puzzle].within_s or 0), 6)


def _run_out(game: Play, t: float, played: float) -> None:
    if not game.setup.overtime:
        game.tallies.change(ONLY, result="lost")
        game.phases.put(ONLY, Phase("over", t, played))
        game.alert("time_up", "Time is up: the team has lost.", t=t)
    elif not game.tally.past_limit:
        game.tallies.change(ONLY, past_limit=True)
        game.alert("time_up", "Time is up. Play goes on into overtime.", t=t)
