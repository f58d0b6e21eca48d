"""What each viewer may see, built from that alone."""

from hub.games.psychostalker.rules import state
from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.route import retreat_state
from hub.games.psychostalker.rules.state import Json
from hub.rules import shared
from hub.rules.game import ONLY
from hub.rules.verdict import Verdict
from hub.rules.viewer import Viewer

# Every other message tells no more than its sender knew, or has just found out on the spot.
_WITHOUT_THE_MAP = {
    "irretrievable": "Not there: something could then never be reached. Try another place.",
    "bad_setup": "The set-up is not ready.",
}


def sees_all(game: ChaseRound, viewer: Viewer) -> bool:
    """Return whether a viewer may see everything. Before the start the host may, as he hides the props."""
    if viewer.role == "gm" or game.phases[ONLY].confirmed:
        return True
    return viewer.role == "host" and (game.phase == "setup" or bool(game.looking))


def player_of(game: ChaseRound, viewer: Viewer) -> str | None:
    """Return the player whom a viewer plays. The host is the first stalker."""
    if viewer.role == "host":
        return game.stalker if game.venue.stalkers else None
    return viewer.player if viewer.player in game.people else None


def view(game: ChaseRound, viewer: Viewer) -> Json:
    player = player_of(game, viewer)
    seen = shared.open_state(game, viewer._replace(player=player)) | {
        "extended": game.setup.extended,
        "sees_all": False,
        **state.house_rules(game),
    }
    if viewer.role == "screen":
        seen["signs"] = state.signs(game)
    if player:
        seen |= _own(game, player)
    if viewer.role == "host":
        seen |= _hosting(game)
    if sees_all(game, viewer):
        seen |= state.whole(game) | {"sees_all": True}
    return seen


def _own(game: ChaseRound, player: str) -> Json:
    person = game.people[player]
    me: Json = {
        "id": player,
        "name": game.who(player),
        "role": person.role,
        "in_play": game.in_play(player),
        "escaped": person.escaped,
        "slain": player in game.slain,
        "retreat": retreat_state(game, player),
        "denied": game.denials[player]._asdict() if player in game.denials else None,
        "at": person.at,
        "at_name": game.where(person.at),
        "holds": [state.held(game, prop) for prop in person.holds],
        "carry_ends": state.carry_ends(game, player),
        "clues": state.clues_read(game).get(player, []),
        "doors": [
            {
                "id": seen.door,
                "name": game.which(seen.door),
                "locked": seen.locked,
                "make": seen.make,
                "t": seen.t,
            }
            for seen in sorted(game.sightings.values(), key=lambda seen: (-seen.t, seen.door))
            if seen.player == player
        ],
        "claims": [claim for claim in state.claims(game) if player in (claim["by"], claim["against"])],
    }
    if person.role != "stalker":
        return {"me": me}
    return {
        "me": me,
        "retreating": me["retreat"] is not None,
        "retreat": me["retreat"],
        "victims_left": len(game.victims_left()),
        "placing": bool(game.placing),
    }


def _hosting(game: ChaseRound) -> Json:
    result = game.results.get(ONLY)
    deaths = [(person.died, player) for player, person in game.people.items() if person.died is not None]
    died, player = max(deaths, default=(None, ""))
    return {
        "winner": result.winner if result else None,
        "last_kill": {"player": player, "name": game.who(player), "t": died} if player else None,
        "looking": bool(game.looking),
        "winnable": state.is_winnable(game),
    }


def verdict_for(game: ChaseRound, viewer: Viewer, verdict: Verdict) -> Verdict:
    if verdict.code in _WITHOUT_THE_MAP and not sees_all(game, viewer):
        return Verdict(verdict.ok, verdict.code, _WITHOUT_THE_MAP[verdict.code])
    return verdict
