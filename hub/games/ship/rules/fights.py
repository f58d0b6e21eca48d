"""A fight on phones: the challenge, secret declarations, and the ways out."""

from typing import Annotated, Literal

from pydantic import Field

from hub.games.ship.rules import combat, upkeep
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.combat import Dice, Mod
from hub.games.ship.rules.dice import is_die
from hub.games.ship.rules.ids import FightId, ItemId
from hub.games.ship.rules.rows import Challenge, Fight, Fighter, Move, Notice
from hub.rules.actions import Actions, PlayerId
from hub.rules.rows import Moment
from hub.rules.verdict import NOT_RUNNING, Verdict, accept, refuse

actions = Actions()

ASK_AGAIN_S = 120

NO_CHALLENGE = refuse("no_challenge", "That challenge is no longer open.")
NO_FIGHT = refuse("no_fight", "There is no such fight now.")
BOTH_FIGHTING = refuse("in_fight", "Both are in a fight already.")
TOO_LATE = refuse("too_late", "That round has been settled already.")

RoundNumber = Annotated[int, Field(ge=1)]


@actions.add
def challenge(game: Aboard, player: PlayerId, to: PlayerId) -> Verdict:
    if refusal := combat.unlawful(game, {player: Move(attack=to)}):
        return refusal
    if player in game.fighters and to in game.fighters:
        return BOTH_FIGHTING
    # A challenge freezes its target's items, so nobody may keep one up from afar.
    declined = game.declined.get(f"{player}/{to}")
    if declined and game.t - declined.t <= ASK_AGAIN_S:
        return refuse("too_soon", f"{game.name(to)} has just said no. If that is wrong, ask a game master.")
    game.challenges.put(player, Challenge(to, game.played))
    game.notices.remove(player)
    return accept("challenged", f"{game.name(player)} challenges {game.name(to)}, who must confirm.")


def _is_challenged(game: Aboard, player: str, by: str) -> bool:
    return by in game.challenges and game.challenges[by].to == player


@actions.add
def confirm(game: Aboard, player: PlayerId, by: PlayerId) -> Verdict:
    """Accept a challenge. If either of the two is fighting already, the other joins that fight."""
    if refusal := game.cannot_act(player):
        return refusal
    if not _is_challenged(game, player, by):
        return NO_CHALLENGE
    game.challenges.remove(by)
    if fighter := game.fighters.get(player) or game.fighters.get(by):
        fight = fighter.fight
    else:
        fight = game.mint("fight")
        game.fights.put(fight, Fight(1, game.played))
    for party in (player, by):
        game.notices.remove(party)
        if party not in game.fighters:
            game.fighters.put(party, Fighter(fight))
            game.health.change(party, last_round=None)
    return accept("fighting", f"{game.name(by)} and {game.name(player)} are in a fight.", fight=fight)


@actions.add
def decline(game: Aboard, player: PlayerId, by: PlayerId) -> Verdict:
    if not _is_challenged(game, player, by):
        return NO_CHALLENGE
    message = f"{game.name(player)} is not there to fight {game.name(by)}."
    game.challenges.remove(by)
    game.declined.put(f"{by}/{player}", Moment(game.t))
    game.notices.put(by, Notice(message))
    return accept("declined", message)


@actions.add
def declare(
    game: Aboard,
    player: PlayerId,
    attack: PlayerId | None = None,
    weapon: ItemId | None = None,
    attack_dice: Dice | None = None,
    evade_dice: Dice | None = None,
    attack_mod: Mod = 0,
    evade_mod: Mod = 0,
    round_: RoundNumber | None = None,
    rolled: list[Literal["attack_dice", "evade_dice"]] | None = None,
) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    if (fighter := game.fighters.get(player)) is None:
        return NO_FIGHT
    if round_ not in (None, game.fights[fighter.fight].round):
        return TOO_LATE
    if fighter.move is not None:
        return refuse("already_declared", "A declaration stands until the round is settled.")
    if attack is not None and attack not in upkeep.fighters_in(game, fighter.fight):
        return refuse("not_in_fight", f"{game.name(attack)} is not in this fight. Challenge them first.")
    dice = [None if die is None else tuple(die) for die in (attack_dice, evade_dice)]
    move = Move(attack, weapon, dice[0], dice[1], attack_mod, evade_mod, tuple(rolled or ()))
    if refusal := combat.unlawful(game, {player: move}):
        return refusal
    game.fighters.change(player, move=move)
    settled = upkeep.settle_if_ready(game, fighter.fight)
    return settled or accept("declared", f"{game.name(player)} has declared.")


@actions.add
def call(
    game: Aboard, fight: FightId, round_: RoundNumber | None = None, dice: dict[PlayerId, Dice] | None = None
) -> Verdict:
    """Settle the round now. Whoever has not declared evades, with their die from `dice`."""
    if game.phase != "running":
        return NOT_RUNNING
    if fight not in game.fights:
        return NO_FIGHT
    if round_ not in (None, game.fights[fight].round):
        return TOO_LATE
    silent = [player for player in upkeep.fighters_in(game, fight) if game.fighters[player].move is None]
    thrown = {player: tuple((dice or {}).get(player, ())) for player in silent}
    if not all(map(is_die, thrown.values())):
        return combat.BAD_DICE
    for player, die in thrown.items():
        game.fighters.change(player, move=Move(evade_dice=die, rolled=("evade_dice",)))
    return upkeep.settle_round(game, fight)


@actions.add
def leave(game: Aboard, player: PlayerId) -> Verdict:
    """Take back a challenge, or else walk away from a fight."""
    if player in game.challenges:
        game.challenges.remove(player)
        return accept("left", f"{game.name(player)} takes back the challenge.")
    if player not in game.fighters:
        return NO_FIGHT
    if game.fighters[player].engaged:
        return refuse("engaged", "To get away, evade every attack in a round. Or ask a game master.")
    message = f"{game.name(player)} leaves the fight."
    upkeep.drop_out(game, player, message)
    return accept("left", message)


@actions.add
def break_up(game: Aboard, fight: FightId) -> Verdict:
    if fight not in game.fights:
        return NO_FIGHT
    message = "A game master breaks up the fight."
    upkeep.close(game, fight, message)
    return accept("broken_up", message)
