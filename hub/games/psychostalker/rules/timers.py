"""The house rules' timers. They go by the play clock, so they stand still during a pause."""

from collections.abc import Mapping

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.ending import call_time
from hub.games.psychostalker.rules.rows import Retreat, Timer
from hub.rules.game import ONLY
from hub.rules.verdict import sentence


def pass_time(game: ChaseRound) -> None:
    if game.phase != "running":
        return
    played, limit = game.played, game.time_limit
    if game.ajar or game.carried or game.retreats:
        _run_out(game, played if limit is None else min(played, limit))
    if limit is not None and played >= limit:
        call_time(game, limit)


def _run_out(game: ChaseRound, played: float) -> None:
    house = game.setup.house

    def expired(timers: Mapping[str, Timer | Retreat], limit: float) -> list[str]:
        if not timers:
            return []
        return sorted([key for key, timer in timers.items() if round(played - timer.since, 6) > limit])

    for door in expired(game.ajar, limit := house.propped_s):
        news = f"{game.which(door)} is locked, and has stood open for more than {limit:g} s."
        game.alert("propped", sentence(news), door, game.time_at(game.ajar[door].since + limit))
        game.ajar.remove(door)
    for prop in expired(game.carried, limit := house.zombie_carry_s):
        zombie = game.who(game.spots[prop].holder or "")
        news = f"{zombie} has carried {game.what(prop)} for more than {limit:g} s."
        game.alert("zombie_dawdling", news, prop, game.time_at(game.carried[prop].since + limit))
        game.carried.remove(prop)
    for key in expired(game.retreats, house.retreat_max_s):
        game.retreats.remove(key)


def follow_head_start(game: ChaseRound) -> None:
    """Keep the head start's row for just as long as a kill would be refused."""
    seconds = game.setup.house.head_start_s
    if seconds and game.phase in ("running", "paused") and game.played < seconds:
        game.head_start.put(ONLY, Timer(0.0))
    else:
        game.head_start.remove(ONLY)


def deadline(game: ChaseRound) -> float | None:
    if game.phase != "running":
        return None
    house = game.setup.house
    ends = [
        *(timer.since + house.propped_s for timer in game.ajar.values()),
        *(timer.since + house.zombie_carry_s for timer in game.carried.values()),
        *(retreat.since + house.retreat_max_s for retreat in game.retreats.values()),
        *(house.head_start_s for _ in game.head_start),
        *([] if game.time_limit is None else [game.time_limit]),
    ]
    return game.time_at(min(ends)) if ends else None
