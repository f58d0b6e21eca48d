"""One round of combat."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.badges import hit_points, wound
from hub.games.ship.rules.dice import is_die
from hub.games.ship.rules.ids import ItemId
from hub.games.ship.rules.rows import Move, Part, Roll, Round
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, refuse

actions = Actions()

QUIET_HOURS = refuse("quiet_hours", "A panel is on: nobody may fight until it ends.")
SELF_ATTACK = refuse("self_attack", "Nobody can attack themselves.")
BAD_DICE = refuse("bad_dice", "A roll is any number of sixes, and then one of 1 to 5, such as 6, 2.")

Dice = Annotated[list[int], Field(max_length=1000)]
Mod = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class GivenMove(TypedDict, total=False):
    attack: PlayerId | None
    weapon: ItemId | None
    attack_dice: Dice | None
    evade_dice: Dice | None
    attack_mod: Mod
    evade_mod: Mod


def _each_once(moves: Any) -> Any:
    if isinstance(moves, dict) and len({str(player).lower() for player in moves}) < len(moves):
        raise ValueError("one player has two moves, in different letter case. Give each player one.")
    return moves


def as_move(given: Mapping[str, Any]) -> Move:
    fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in given.items()}
    return Move(**fields)


@actions.add
def round_(game: Aboard, moves: Annotated[dict[PlayerId, GivenMove], BeforeValidator(_each_once)]) -> Verdict:
    made = {player: as_move(move) for player, move in moves.items()}
    return unlawful(game, made) or settle(game, made)


def unlawful(game: Aboard, moves: Mapping[str, Move]) -> Verdict | None:
    """Return the first refusal that applies to any fighter or target of these moves, or None."""
    if game.phase != "running":
        return NOT_RUNNING
    if game.is_quiet:
        return QUIET_HOURS
    if refusal := game.unfit({*moves, *(move.attack for move in moves.values() if move.attack)}):
        return refusal
    if any(move.attack == player for player, move in moves.items()):
        return SELF_ATTACK
    for player, move in sorted(moves.items()):
        if move.weapon and not game.wears(player, move.weapon):
            return refuse("not_on_person", f"{game.name(player)} does not have that weapon on the person.")
    thrown = [die for move in moves.values() for die in (move.attack_dice, move.evade_dice)]
    return None if all(die is None or is_die(die) for die in thrown) else BAD_DICE


def settle(game: Aboard, moves: Mapping[str, Move]) -> Verdict:
    """Work out a round and apply its damage. `moves` must have all fighters, targets and dice."""
    attacks = {player: _attack_roll(game, player, move) for player, move in moves.items() if move.attack}
    parts = tuple(_part(game, player, moves, attacks) for player in sorted(moves))
    key = str(len(game.rounds))
    for part in parts:
        game.health.change(part.player, last_round=key)
        # Whoever fights on a phone is looking at the round's sums already.
        wound(game, part.player, part.damage, "You are hit in a fight.", part.player not in game.fighters)
    message = _tell(game, parts)
    bonuses = tuple(_bonus(game, part.player) if part.attack else 0 for part in parts)
    game.rounds.put(key, Round(game.t, parts, message, bonuses))
    return accept(
        "fought",
        message,
        damage={part.player: part.damage for part in parts if part.damage},
        disengage=[part.player for part in parts if part.disengage],
    )


def _attack_roll(game: Aboard, player: str, move: Move) -> Roll:
    assert move.attack_dice is not None
    kit = (game.items[move.weapon].attack if move.weapon else 0) + _bonus(game, player)
    by_hub = "attack_dice" in move.rolled
    return Roll(game.setup.players[player].attack, kit, move.attack_mod, move.attack_dice, by_hub)


def _bonus(game: Aboard, player: str) -> int:
    return sum(item.bonus for item in game.items.values() if (item.owner, item.within) == (player, "person"))


def _evade_roll(game: Aboard, player: str, move: Move) -> Roll:
    assert move.evade_dice is not None
    worn = sum(item.evade for item in game.items.values() if (item.owner, item.within) == (player, "person"))
    by_hub = "evade_dice" in move.rolled
    return Roll(game.setup.players[player].evade, worn, move.evade_mod, move.evade_dice, by_hub)


def _part(game: Aboard, player: str, moves: Mapping[str, Move], attacks: Mapping[str, Roll]) -> Part:
    move = moves[player]
    aimed = {attacker: roll.total for attacker, roll in attacks.items() if moves[attacker].attack == player}
    evaded = [total for attacker, total in aimed.items() if attacker != move.attack]
    damage, evade = 0, None
    if move.attack in aimed:
        damage += max(aimed[move.attack] - attacks[player].total, 0)
    if evaded:
        evade = _evade_roll(game, player, move)
        damage += sum(max(total - evade.total, 0) for total in evaded)
    disengage = evade is not None and evade.total > max(aimed.values()) and damage < game.health[player].hp
    return Part(player, move.attack, attacks.get(player), evade, damage, disengage)


def _tell(game: Aboard, parts: tuple[Part, ...]) -> str:
    sentences = []
    for part in parts:
        if part.damage:
            felled = ", and is unconscious" if game.health[part.player].hp == 0 else ""
            sentences.append(f"{game.name(part.player)} loses {hit_points(part.damage)}{felled}.")
    freed = [f"{game.name(part.player)} may disengage." for part in parts if part.disengage]
    return " ".join([*(sentences or ["Nobody is hurt."]), *freed])
