"""What happens when a victim and a stalker are in one place. This is chance, and nobody's choice."""

from hub.games.psychostalker.players import habits
from hub.games.psychostalker.players.body import Body


def meet(victim: Body, stalker: Body, retreating: bool, ambush: bool) -> None:
    dice, at = victim.dice, victim.me.at
    if victim.held("artifact") and victim.venue.setup.extended:
        if dice.random() < (habits.SLAYS_IN_RETREAT if retreating else habits.SLAYS):
            victim.act("touch", **stalker.named)
        elif not retreating:
            stalker.act("kill", player=victim.player, **stalker.named)
        return
    if retreating:
        return
    for weapon in victim.held("weapon")[:1]:
        if dice.random() < habits.HITS:
            victim.act("hit", player=victim.player, prop=weapon, at=at, **stalker.named)
            return
        victim.act("drop", player=victim.player, prop=weapon, at=at)
    if dice.random() < habits.CATCHES[victim.here] * (habits.AMBUSH if ambush else 1):
        stalker.act("kill", player=victim.player, **stalker.named)
