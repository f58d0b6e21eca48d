"""The house rules' three timers. They go by the play clock, so they stand still during a pause."""

from hub.games.psychostalker.rules.night import Night
from hub.rules.game import ONLY
from hub.rules.verdict import sentence


def pass_time(game: Night) -> None:
    if not (game.ajar or game.carried or game.retreats) or game.phase != "running":
        return
    house, played = game.setup.house, game.played
    for door in [d for d, timer in game.ajar.items() if round(played - timer.since, 6) > house.propped_s]:
        news = f"{game.which(door)} is locked, and has stood open for more than {house.propped_s:g} s."
        game.alert("propped", sentence(news), door, game.time_at(game.ajar[door].since + house.propped_s))
        game.ajar.remove(door)
    limit = house.zombie_carry_s
    for prop in [p for p, timer in game.carried.items() if round(played - timer.since, 6) > limit]:
        zombie = game.who(game.spots[prop].holder or "")
        news = f"{zombie} has carried {game.what(prop)} for more than {limit:g} s."
        game.alert("zombie_dawdling", news, prop, game.time_at(game.carried[prop].since + limit))
        game.carried.remove(prop)
    if game.retreat and game.elapsed(game.retreat.since) > house.retreat_max_s:
        game.retreats.remove(ONLY)


def deadline(game: Night) -> float | None:
    if game.phase != "running":
        return None
    house = game.setup.house
    ends = [
        *(timer.since + house.propped_s for timer in game.ajar.values()),
        *(timer.since + house.zombie_carry_s for timer in game.carried.values()),
        *(retreat.since + house.retreat_max_s for retreat in game.retreats.values()),
    ]
    return game.time_at(min(ends)) if ends else None
