"""The exploding die, and the hub's rolls for those who bring none."""

from collections.abc import Sequence
from random import Random

from hub.games.ship.rules.aboard import Aboard
from hub.rules.verdict import Input


def roll(dice: Random) -> list[int]:
    faces = [dice.randint(1, 6)]
    while faces[-1] == 6:
        faces.append(dice.randint(1, 6))
    return faces


def is_die(faces: Sequence[int]) -> bool:
    return bool(faces) and 1 <= faces[-1] <= 5 and all(face == 6 for face in faces[:-1])


def with_dice(game: Aboard, given: Input, dice: Random) -> Input:
    """Return the input with every die that it could need, even if it is later decided again."""
    if given["do"] == "round":
        moves = {player.lower(): move for player, move in given["moves"].items()}
        targets = {move["attack"].lower() for move in moves.values() if move.get("attack")}
        everyone = [(player, moves.get(player, {})) for player in sorted({*moves, *targets})]
        return given | {"moves": {player: move | _lacking(move, dice) for player, move in everyone}}
    if given["do"] == "declare" and (rolled := _lacking(given, dice)):
        return given | rolled | {"rolled": list(rolled)}
    if given["do"] == "call" and given.get("dice") is None:
        fighters = [player for player, row in game.fighters.items() if row.fight == given["fight"].lower()]
        return given | {"dice": {player: roll(dice) for player in sorted(fighters)}}
    return given


def _lacking(move: Input, dice: Random) -> dict[str, list[int]]:
    needed = ("attack_dice", "evade_dice") if move.get("attack") else ("evade_dice",)
    return {kind: roll(dice) for kind in needed if move.get(kind) is None}
