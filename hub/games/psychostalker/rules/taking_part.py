"""Starting, joining and leaving; and the host's look behind the scenes."""

from typing import Any

from hub.games.psychostalker.model import sign_id
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.claims import forget_claims
from hub.games.psychostalker.rules.fields import actions
from hub.games.psychostalker.rules.moving import let_go, move
from hub.games.psychostalker.rules.setup_check import errors
from hub.rules.actions import NewId, PlayerId, Word
from hub.rules.common import wrong_phase
from hub.rules.game import ONLY
from hub.rules.rows import Moment
from hub.rules.verdict import Verdict, accept, refuse
from props.gamefile.fields import numbered

MOST_ERRORS_TOLD = 3


@actions.add
def start(game: ChaseRound) -> Verdict:
    if game.phase != "setup":
        return wrong_phase(game)
    if faults := list(errors(game)):
        told = " ".join(fault.message for fault in faults[:MOST_ERRORS_TOLD])
        more = f" And {len(faults) - MOST_ERRORS_TOLD} more." if len(faults) > MOST_ERRORS_TOLD else ""
        return refuse("bad_setup", f"The set-up is not ready. {told}{more}")
    game.placing.remove(ONLY)
    game.enter("running")
    return accept("started", "The game begins.")


@actions.add
def quit_(game: ChaseRound, player: PlayerId) -> Verdict:
    if game.phase == "over":
        return wrong_phase(game)
    if refusal := game.out_of_play(player):
        return refusal
    was_stalker = game.people[player].role == "stalker"
    move(game, let_go(game, player, game.setup.start))
    game.people.change(player, role="gone")
    forget_claims(game, player)
    if was_stalker and game.stalkers_left():
        game.retreats.remove(player)
    elif was_stalker:
        game.enter("over")
        return accept("quit", f"{game.who(player)} leaves. With no stalker, the game is over.")
    return accept("quit", f"{game.who(player)} leaves the game.")


def _lacks_a_weapon(game: ChaseRound) -> bool:
    """Return whether one more victim would be one too many for the set-up check."""
    return game.phase == "setup" and len(game.venue.of_kind["weapon"]) <= len(game.victims_left())


def _joining(game: ChaseRound, player: str, name: str | None) -> dict[str, Any]:
    """The edit that makes someone a victim, with an exit sign and, before the start, a weapon to find."""
    taken, props = game.setup.tagged.keys() | {player}, {}
    if player not in game.venue.signs:
        props[sign_id(player, taken)] = {"kind": "sign", "owner": player}
    if _lacks_a_weapon(game):
        props[next(numbered("weapon", taken))] = {"kind": "weapon", "at": game.setup.start}
    return {"players": {player: {"role": "victim"} | ({"name": name} if name else {})}, "props": props}


def _can_be_listed(game: ChaseRound, player: str, name: str | None = None) -> None:
    if player not in game.venue.stalkers:
        game.edited(_joining(game, player, name))


@actions.add_checked(_can_be_listed)
def join(game: ChaseRound, player: NewId, name: Word | None = None) -> Verdict:
    """Make a victim, at the start, of someone who is new, sat out or had quit."""
    if game.phase == "over":
        return wrong_phase(game)
    if player in game.people and game.people[player].role != "gone":
        return refuse("already_playing", f"{game.who(player)} is already in this game.")
    if player in game.venue.stalkers and game.phase != "setup":
        return refuse(
            "out_of_play", f"{game.who(player)} was a stalker, and can play again in the next round."
        )
    game.edit(patch := _joining(game, player, name))
    armed = "".join(
        f" Each victim needs a weapon, so {game.what(prop)} is added. Print its card, and lay it out."
        for prop, listed in patch["props"].items()
        if listed["kind"] == "weapon"
    )
    game.people.change(player, role="victim", died=None)
    game.see(player, game.setup.start)
    return accept("joined", f"{game.who(player)} joins as a victim.{armed}")


@actions.add
def look(game: ChaseRound) -> Verdict:
    if game.phase != "paused":
        return wrong_phase(game)
    game.looking.put(ONLY, Moment(game.t))
    return accept("looking", "The host looks at everything, until the game goes on.")
