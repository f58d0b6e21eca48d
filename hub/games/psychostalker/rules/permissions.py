"""Who may send what. An input has been read before it comes here, so its fields are in order."""

from hub.games.psychostalker.rules.chase_round import ChaseRound
from hub.games.psychostalker.rules.views import player_of
from hub.rules import shared
from hub.rules.game import ONLY
from hub.rules.verdict import Input
from hub.rules.viewer import ForbiddenError, Viewer

_HOSTING = {"start", "pause", "resume", "end", "look", "confirm_result", "all_clear", "safe"}
_LATECOMERS_AND_TAGS = {"join", "enrol", "enrolling"}
_SETTING_UP = {"place", "placing", "edit", "undo", "quit", "contact", "dismiss", "tap", "button"}

_ANYONES = {"quit", "pass", "arrive", "follow", "scan"}
_WITH_PROPS = {"take", "drop", "take_and_drop", "read", "attach"}

_CODES_NEEDED = {
    "take": "prop",
    "take_and_drop": "prop",
    "read": "prop",
    "attach": "prop",
    "follow": "door",
    "scan": "door",
}


def permit(game: ChaseRound, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
    if viewer.role == "gm" or (viewer.role == "host" and _is_hosts(game, given["do"])):
        return given
    if (player := player_of(game, viewer)) is None:
        raise ForbiddenError("Only a player can do that.")
    if shared.is_own_safety(Viewer("player", player), given):
        return given
    if given["do"] in ("confirm", "deny"):
        return _answer(game, player, given)
    if game.people[player].role == "stalker":
        allowed = _stalkers(game, player, given)
    else:
        allowed = _victims(game, player, given)
    if missing := [code for code in codes_needed(given) if code not in scanned]:
        thing = "prop" if missing[0].startswith("props/") else "door"
        raise ForbiddenError(f"Scan or type the code that is printed on the {thing}.")
    return allowed


def codes_needed(given: Input) -> list[str]:
    """The things whose printed codes must come with a phone's input, so that nothing is done from afar."""
    field = _CODES_NEEDED.get(given["do"])
    return [f"{field}s/{given[field].lower()}"] if field else []


def _is_hosts(game: ChaseRound, do: str) -> bool:
    if game.looking or do in _HOSTING or do in _LATECOMERS_AND_TAGS:
        return True
    if game.phase == "setup":
        return do in _SETTING_UP
    return do == ("dismiss" if game.phases[ONLY].confirmed else "undo")


def _stalkers(game: ChaseRound, player: str, given: Input) -> Input:
    do = given["do"]
    if do in _ANYONES:
        return _own(player, given)
    if do == "place" and game.placing and game.phase == "setup":
        return given
    if do == "kill":
        given = {**given, "do": "claim", "blow": "kill"}
    elif do not in ("hit", "recover", "touch") and (do, given.get("blow")) != ("claim", "kill"):
        raise ForbiddenError("The stalker may not do that.")
    if (given.get("stalker") or player).lower() != player:
        raise ForbiddenError("You can act only for yourself.")
    return {**given, "stalker": player} if game.has_several_stalkers else given


def _victims(game: ChaseRound, player: str, given: Input) -> Input:
    do = given["do"]
    if do == "attach":
        if not game.in_play(player):
            raise ForbiddenError("You are out of play.")
        return _own(player, {**given, "player": given.get("player") or player})
    if do in _ANYONES or do in _WITH_PROPS or do == "kill" or (do == "claim" and given["blow"] != "kill"):
        return _own(player, given)
    if do in ("hit", "touch"):
        return _own(player, {**given, "do": "claim", "blow": do, "player": given.get("player") or player})
    raise ForbiddenError("A player may not do that.")


def _own(player: str, given: Input) -> Input:
    if given["player"].lower() != player:
        raise ForbiddenError("You can act only for yourself.")
    return given


def _answer(game: ChaseRound, player: str, given: Input) -> Input:
    """Check who may answer a claim. Only its id is used, so a refusal does not tell whether it is open."""
    blow, _, parties = given["claim"].lower().partition("-")
    victim, _, stalker = parties.partition(":")
    is_stalker = game.people[player].role == "stalker"
    is_party = stalker in ("", player) if is_stalker else victim == player
    if is_party and given["do"] == "deny":
        return _own(player, {**given, "player": given.get("player") or player})
    if is_party and is_stalker != (blow == "kill"):
        return given
    raise ForbiddenError("Only the player whom a claim is against can confirm it.")
