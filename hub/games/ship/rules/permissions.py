"""What a player's phone may send. All else is the game master's."""

from hub.rules.shared import is_own_safety
from hub.rules.ship.aboard import Aboard
from hub.rules.ship.views import belongings, requests
from hub.rules.verdict import Input
from hub.rules.viewer import Forbidden, Viewer

OWN_ACTIONS = frozenset(
    {"badge", "stow", "give", "deposit", "withdraw", "obtain"}
    | {"send", "reply", "read", "report", "block"}
    | {"challenge", "confirm", "decline", "declare", "leave"}
)
STAFF_FIELDS = frozenset({"attack_mod", "evade_mod", "rolled"})

MOST_ITEMS = 200
MOST_OPEN_REQUESTS = 20


def permit(game: Aboard, viewer: Viewer, given: Input) -> Input:
    if viewer.player is None:
        raise Forbidden("Only the game masters and the players act in this game.")
    if is_own_safety(viewer, given):
        return given
    if given["do"] not in OWN_ACTIONS:
        raise Forbidden("Only a game master may do that.")
    if given["player"].lower() != viewer.player:
        raise Forbidden("You may act only for yourself.")
    if STAFF_FIELDS & given.keys():
        raise Forbidden("Only a game master may change a roll.")
    if given["do"] == "obtain":
        _within_limits(game, viewer.player)
    return given


def _within_limits(game: Aboard, player: str) -> None:
    if len(belongings(game, player)) >= MOST_ITEMS:
        raise Forbidden(f"You have {MOST_ITEMS} items, which is the limit. Ask at Central.")
    if sum(request["status"] == "open" for request in requests(game, player)) >= MOST_OPEN_REQUESTS:
        raise Forbidden(
            f"You have {MOST_OPEN_REQUESTS} requests waiting, which is the limit. Ask at Central."
        )
