"""The whole state, as the game master sees it. A timer's end is given on the play clock."""

from typing import Any

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.claims import accused, claimant, wording
from hub.games.psychostalker.rules.route import retreat_state
from hub.rules import shared
from hub.rules.game import ONLY

Json = dict[str, Any]


def whole(game: ChaseRound) -> Json:
    setup, result = game.setup, game.results.get(ONLY)
    clues = clues_read(game)
    return shared.whole_state(game) | {
        "extended": setup.extended,
        "winner": result.winner if result else None,
        "winners": list(result.winners) if result else [],
        "timed_out": bool(result and result.timed_out),
        **house_rules(game),
        "retreating": bool(game.retreats),
        "retreat": next(filter(None, (retreat_state(game, it) for it in game.venue.stalkers)), None),
        "winnable": is_winnable(game),
        "victims_left": len(game.victims_left()),
        "players": {player: _player(game, player, clues.get(player, [])) for player in sorted(game.people)},
        "doors": {door: _door(game, door) for door in sorted(game.doorways)},
        "props": {prop: _prop(game, prop) for prop in sorted(game.spots)},
        "places": {
            place_id: {
                "name": game.where(place_id),
                "kind": place.kind,
                "floor": list(place.floors) if len(place.floors) > 1 else place.floor,
            }
            for place_id, place in sorted(setup.places.items())
        },
        "signs": signs(game),
        "claims": claims(game),
        "fouls": [game.fouls[key]._asdict() for key in sorted(game.fouls, key=int)],
        "placing": bool(game.placing),
        "looking": bool(game.looking),
        "last_move": _last_move(game),
    }


def house_rules(game: ChaseRound) -> Json:
    """What everyone may know of the house rules: who the stalkers are, and when the head start ends."""
    return {
        "stalkers": list(game.venue.stalkers),
        "head_start_ends": game.setup.house.head_start_s if game.head_start else None,
    }


def is_winnable(game: ChaseRound) -> bool:
    """Whether the victims can still get at what they need: the wand in an extended game, and else an exit."""
    venue, reach = game.venue, game.reach
    if game.setup.extended:
        wand = game.spots[venue.wand] if venue.wand else None
        is_out = any(game.people[victim].at in venue.outside for victim in game.victims_left())
        return wand is not None and (reach.has(wand) or (is_out and wand.at in venue.outside))
    return any(
        game.setup.doors[door].from_ in reach.places
        and ((lock := game.doorways[door].lock) is None or venue.makes[lock] in reach.makes)
        for door in venue.exits
    )


def _player(game: ChaseRound, player: str, clues: list[Json]) -> Json:
    person = game.people[player]
    return {
        "name": game.who(player),
        "role": person.role,
        "at": person.at,
        "escaped": person.escaped,
        "holds": list(person.holds),
        "in_play": game.in_play(player),
        "seen": person.seen,
        "died": person.died,
        "slain": player in game.slain,
        "retreat": retreat_state(game, player),
        "carry_ends": carry_ends(game, player),
        "clues": [clue["id"] for clue in clues],
    }


def _door(game: ChaseRound, door: str) -> Json:
    doorway, ends = game.doorways[door], game.setup.doors[door]
    timer = game.ajar.get(door)
    return {
        "name": game.which(door),
        "from": ends.from_,
        "to": ends.to,
        "exit": door in game.venue.exits,
        "lock": doorway.lock,
        "key": doorway.key,
        "locked": doorway.locked,
        "open": doorway.open,
        "ajar_ends": round(timer.since + game.setup.house.propped_s, 6) if timer else None,
    }


def _prop(game: ChaseRound, prop: str) -> Json:
    spot = game.spots[prop]
    return held(game, prop) | {
        "at": spot.at,
        "on": spot.on,
        "holder": spot.holder,
        "barred_to": spot.barred_to,
        "moved": spot.moved,
    }


def held(game: ChaseRound, prop: str) -> Json:
    """Return what anyone knows of a prop in their hand."""
    return {
        "id": prop,
        "name": game.what(prop),
        "kind": game.venue.kinds[prop],
        "make": game.venue.makes.get(prop),
    }


def carry_ends(game: ChaseRound, player: str) -> float | None:
    person = game.people[player]
    if person.role != "zombie" or not person.holds:
        return None
    return round((game.spots[person.holds[0]].since or 0) + game.setup.house.zombie_carry_s, 6)


def clues_read(game: ChaseRound) -> dict[str, list[Json]]:
    """Return each player's clues, in the order in which they read them."""
    clues: dict[str, list[Json]] = {}
    for reading in sorted(game.readings.values(), key=lambda reading: (reading.t, reading.clue)):
        clue = {"id": reading.clue, "name": game.what(reading.clue), "text": reading.text}
        clues.setdefault(reading.player, []).append(clue)
    return clues


def signs(game: ChaseRound) -> list[Json]:
    """Return the exit signs that are posted."""
    return [
        {"player": player, "name": game.who(player), "door": door, "door_name": game.which(door)}
        for player, person in sorted(game.people.items())
        if (door := person.left_by)
    ]


def claims(game: ChaseRound) -> list[Json]:
    if game.phase == "over":
        return []
    return [
        {
            "id": key,
            "blow": claim.blow,
            "by": claimant(game, claim),
            "against": accused(game, claim),
            "message": wording(game, claim),
            "t": claim.t,
        }
        for key, claim in sorted(game.claims.items(), key=lambda pair: (pair[1].t, pair[0]))
    ]


def _last_move(game: ChaseRound) -> float:
    """Return when a person or a prop last moved, or else when this phase began."""
    times = [*(person.seen for person in game.people.values()), *(spot.moved for spot in game.spots.values())]
    return max([game.phases[ONLY].since, *(t for t in times if t is not None)])
