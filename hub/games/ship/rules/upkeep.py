"""What moves a fight on by itself, so that nobody is ever stuck in one."""

from hub.games.ship.rules import combat
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Fight, Fighter, Notice
from hub.rules.verdict import Verdict

CHALLENGE_S = 120
ROUND_S = 600
PANEL = "A panel has begun, so the fight is off."


def fighters_in(game: Aboard, fight: str) -> list[str]:
    return sorted(player for player, fighter in game.fighters.items() if fighter.fight == fight)


def settle_if_ready(game: Aboard, fight: str) -> Verdict | None:
    """Settle the fight's round if every fighter has declared, and return its verdict."""
    if all(game.fighters[player].move is not None for player in fighters_in(game, fight)):
        return settle_round(game, fight)
    return None


def settle_round(game: Aboard, fight: str) -> Verdict:
    moves = {p: move for p in fighters_in(game, fight) if (move := game.fighters[p].move) is not None}
    verdict = combat.settle(game, moves)
    targets = {move.attack for move in moves.values() if move.attack}
    freed = (verdict.detail or {})["disengage"]
    for player in moves:
        game.fighters.put(player, Fighter(fight, engaged=player in targets and player not in freed))
    game.fights.put(fight, Fight(game.fights[fight].round + 1, game.played))
    if not targets:
        close(game, fight, "Nobody attacked, so the fight is over.")
    return verdict


def drop_out(game: Aboard, player: str, why: str) -> None:
    """Take a player out of their fight, and end it if only one fighter would be left."""
    fight = game.fighters[player].fight
    if len(fighters_in(game, fight)) <= 2:
        close(game, fight, f"{why} The fight is over.")
    else:
        game.fighters.remove(player)
        game.notices.put(player, Notice(why))


def close(game: Aboard, fight: str, why: str) -> None:
    for player in fighters_in(game, fight):
        game.fighters.remove(player)
        game.notices.put(player, Notice(why))
    game.fights.remove(fight)


def _drop_challenge(game: Aboard, challenger: str, why: str) -> None:
    game.challenges.remove(challenger)
    game.notices.put(challenger, Notice(why))


def _stop_all(game: Aboard, why: str) -> None:
    for challenger in sorted(game.challenges):
        _drop_challenge(game, challenger, why)
    for fight in sorted(game.fights):
        close(game, fight, why)


def pass_time(game: Aboard) -> None:
    """End the challenges and fights that have waited too long, or that a quiet hour cuts short."""
    for challenger, challenge in sorted(game.challenges.items()):
        if game.elapsed(challenge.played) > CHALLENGE_S:
            _drop_challenge(game, challenger, f"{game.name(challenge.to)} did not answer the challenge.")
    for fight, row in sorted(game.fights.items()):
        if game.elapsed(row.played) > ROUND_S:
            names = ", ".join(game.name(player) for player in fighters_in(game, fight))
            lapsed = game.time_at(row.played + ROUND_S)
            game.alert("fight_lapsed", f"A fight ended with a round unsettled: {names}.", fight, lapsed)
            close(game, fight, f"No round was settled for {ROUND_S // 60} minutes, so the fight is over.")
    if (game.fights or game.challenges) and game.is_quiet:
        _stop_all(game, PANEL)


def deadline(game: Aboard) -> float | None:
    """Return the `t` at which `pass_time` next has a challenge or a fight to end."""
    lapses = [challenge.played + CHALLENGE_S for challenge in game.challenges.values()]
    lapses += [fight.played + ROUND_S for fight in game.fights.values()]
    if not lapses or game.phase != "running":
        return None
    lapse = game.time_at(min(lapses))
    panel = game.quiet_hours.next_change(game.t, ahead=lapse - game.t)
    return lapse if panel is None else panel


def conclude(game: Aboard) -> None:
    """Update the fights after an input, which may have taken a fighter or a weapon away."""
    if not (game.fights or game.challenges):
        return
    if game.phase == "over":
        _stop_all(game, "The game is over.")
    elif game.is_quiet:
        _stop_all(game, PANEL)
    _drop_the_unfit(game)
    for fight in sorted(game.fights):
        _void_stale_moves(game, fight)
        if game.phase == "running" and settle_if_ready(game, fight):
            _drop_the_unfit(game)


def _why_out(game: Aboard, player: str) -> str | None:
    if player in game.calls and game.calls[player].t == game.t:
        return f"{game.name(player)} calls for help."
    if not game.health[player].online:
        return f"{game.name(player)} has gone off-line."
    return f"{game.name(player)} is unconscious." if game.health[player].hp == 0 else None


def _drop_the_unfit(game: Aboard) -> None:
    for player in sorted(game.fighters):
        if player in game.fighters and (why := _why_out(game, player)):
            if game.fighters[player].engaged and not game.health[player].online:
                game.alert("left_fight", f"{game.name(player)} went off-line during a fight.", player)
            drop_out(game, player, why)
    for challenger, challenge in sorted(game.challenges.items()):
        if why := _why_out(game, challenger) or _why_out(game, challenge.to):
            _drop_challenge(game, challenger, why)
        elif challenger in game.fighters and challenge.to in game.fighters:
            game.challenges.remove(challenger)


def _void_stale_moves(game: Aboard, fight: str) -> None:
    fighters = fighters_in(game, fight)
    for player in fighters:
        move = game.fighters[player].move
        if move is None:
            continue
        if move.attack not in (None, *fighters) or (move.weapon and not game.wears(player, move.weapon)):
            game.fighters.change(player, move=None)
