"""Fights and their rounds, as they stand in a view."""

from itertools import zip_longest
from typing import Any

from hub.games.ship.rules import upkeep
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Roll, Round

Json = dict[str, Any]


def open_fight(game: Aboard, fight: str) -> Json:
    """Return a fight's round and fighters. It says who has declared, but not what."""
    fighters = {player: game.fighters[player] for player in upkeep.fighters_in(game, fight)}
    return {
        "id": fight,
        "round": game.fights[fight].round,
        "fighters": {
            player: {"declared": fighter.move is not None, "engaged": fighter.engaged}
            for player, fighter in fighters.items()
        },
    }


def own_combat(game: Aboard, me: str) -> Json:
    fighter, last = game.fighters.get(me), game.health[me].last_round
    move = fighter.move if fighter else None
    return {
        "fight": open_fight(game, fighter.fight) if fighter else None,
        "declared": None if move is None else {"attack": move.attack, "weapon": move.weapon},
        "challenging": game.challenges[me].to if me in game.challenges else None,
        "challenged_by": sorted(player for player, row in game.challenges.items() if row.to == me),
        "last_round": None if last is None else sums(game.rounds[last]),
        "notice": game.notices[me].text if me in game.notices else None,
    }


def sums(fought: Round) -> Json:
    parts = [
        part._asdict() | {"attack": _sum(part.attack, bonus), "evade": _sum(part.evade)}
        for part, bonus in zip_longest(fought.parts, fought.bonuses)
    ]
    return {"t": fought.t, "message": fought.message, "parts": parts}


def _sum(roll: Roll | None, bonus: int | None = None) -> Json | None:
    if roll is None:
        return None
    bonus = bonus or 0
    return roll._asdict() | {
        "kit": roll.kit - bonus,
        "bonus": bonus,
        "dice": list(roll.dice),
        "total": roll.total,
    }
