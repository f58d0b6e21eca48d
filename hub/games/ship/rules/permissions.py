"""What a player's phone may send. All else is the game master's."""

from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.views import belongings, requests
from hub.rules.shared import is_own_safety
from hub.rules.verdict import Input
from hub.rules.viewer import ForbiddenError, Viewer

OWN_ACTIONS = frozenset(
    {"badge", "stow", "give", "deposit", "withdraw", "obtain", "pay", "use", "find", "acknowledge"}
    | {"send", "reply", "read", "report", "block"}
    | {"challenge", "confirm", "decline", "declare", "leave"}
)
STAFF_FIELDS = frozenset({"attack_mod", "evade_mod", "rolled"})

MOST_ITEMS = 200
MOST_OPEN_REQUESTS = 20
MOST_REASONS = 20


def permit(game: Aboard, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
    """Return the input, if this viewer may send it. Raises ForbiddenError if not."""
    if viewer.player is None:
        raise ForbiddenError("Only the game masters and the players act in this game.")
    if is_own_safety(viewer, given):
        return given
    if given["do"] not in OWN_ACTIONS:
        raise ForbiddenError("Only a game master may do that.")
    if given["player"].lower() != viewer.player:
        raise ForbiddenError("You may act only for yourself.")
    if STAFF_FIELDS & given.keys():
        raise ForbiddenError("Only a game master may change a roll.")
    if given["do"] == "obtain":
        _within_limits(game, viewer.player)
    if given["do"] == "find" and f"items/{given['item'].lower()}" not in scanned:
        raise ForbiddenError("To pick something up, scan its card or type the code on it.")
    if given["do"] == "pay" and not game.setup.visibility.shows("money", "own"):
        raise ForbiddenError("Staff keep the money in this game. Ask at Central.")
    if given["do"] == "report":
        _within_reasons(game, viewer.player, given["letter"].lower())
    return given


def _within_reasons(game: Aboard, player: str, letter: str) -> None:
    is_own = letter in game.reports and game.letters[letter].reader == player
    if is_own and len(game.reports[letter].reason.splitlines()) >= MOST_REASONS:
        raise ForbiddenError(
            f"Staff have your {MOST_REASONS} reports of that letter. Speak to them at Central."
        )


def _within_limits(game: Aboard, player: str) -> None:
    if len(belongings(game, player)) >= MOST_ITEMS:
        raise ForbiddenError(f"You have {MOST_ITEMS} items, which is the limit. Ask at Central.")
    if sum(request["status"] == "open" for request in requests(game, player)) >= MOST_OPEN_REQUESTS:
        raise ForbiddenError(
            f"You have {MOST_OPEN_REQUESTS} requests waiting, which is the limit. Ask at Central."
        )
