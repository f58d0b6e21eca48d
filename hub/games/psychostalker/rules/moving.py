"""Moving props. Every move comes through here, to keep holdings, doors, timers and the reach in step."""

from typing import Any

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.reach import Reach, Spots
from hub.games.psychostalker.rules.rows import Doorway, Spot, Timer
from hub.rules.verdict import sentence


def move(game: ChaseRound, moves: Spots) -> None:
    """Move these props all at once, and tell the game master if that strands any."""
    after = game.reach.after(game.spots, moves)
    if game.phase != "setup" and (lost := game.reach.strands(after, game.spots, moves)):
        report_stranded(game, after, lost, moves)
    doorways: dict[str, Doorway] = {}
    for prop in moves:
        _lift(game, prop, doorways)
    for prop, spot in moves.items():
        _land(game, prop, spot, doorways)
    for door, doorway in doorways.items():
        set_doorway(game, door, doorway)
    game.reach = after


def report_stranded(game: ChaseRound, reach: Reach, lost: list[str], moves: Spots) -> None:
    others = {0: "", 1: " One other prop is out of reach too."}.get(
        len(lost) - 1, f" {len(lost) - 1} other props are out of reach too."
    )
    game.alert("stranded", f"{sentence(reach.explain(lost[0], game.spots, moves))}.{others}", lost[0])


def set_doorway(game: ChaseRound, door: str, doorway: Doorway) -> None:
    if not doorway.ajar:
        game.ajar.remove(door)
    elif door not in game.doorways or not game.doorways[door].ajar:
        game.ajar.put(door, Timer(game.played))
    game.doorways.put(door, doorway)


def key_left_behind(game: ChaseRound, prop: str) -> dict[str, Spot]:
    """Return what else moves with a prop: a lock that comes off a door leaves its key lying before it."""
    door = game.spots[prop].on
    if door is None or game.doorways[door].lock != prop or (key := game.doorways[door].key) is None:
        return {}
    return {key: game.spots[key].put(at=game.setup.doors[door].from_)}


def let_go(game: ChaseRound, player: str, at: str) -> dict[str, Spot]:
    """Return the moves that leave all that a player holds lying at a place."""
    return {prop: game.spots[prop].put(at=at) for prop in game.people[player].holds}


def _lift(game: ChaseRound, prop: str, doorways: dict[str, Doorway]) -> None:
    spot, kind = game.spots[prop], game.venue.kinds[prop]
    if kind == "sign":
        return
    if spot.holder:
        holds = game.people[spot.holder].holds
        game.people.change(spot.holder, holds=tuple(held for held in holds if held != prop))
        game.carried.remove(prop)
    elif spot.on:
        _hang(game, spot.on, doorways, {kind: None})


def _land(game: ChaseRound, prop: str, spot: Spot, doorways: dict[str, Doorway]) -> None:
    game.spots.put(prop, spot._replace(moved=game.t))
    kind = game.venue.kinds[prop]
    if kind == "sign":
        return
    if spot.holder:
        person = game.people[spot.holder]
        game.people.change(spot.holder, holds=tuple(sorted((*person.holds, prop))))
        if person.role == "zombie":
            game.carried.put(prop, Timer(game.played))
    elif spot.on:
        _hang(game, spot.on, doorways, {kind: prop})


def _hang(game: ChaseRound, door: str, doorways: dict[str, Doorway], hung: dict[str, Any]) -> None:
    doorways[door] = doorways.get(door, game.doorways[door])._replace(**hung)
