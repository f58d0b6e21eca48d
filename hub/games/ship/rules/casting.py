"""Taking a passenger out of the game."""

from hub.games.ship.model import Voyage
from hub.games.ship.money import cents
from hub.games.ship.rules import purses, resources
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Departure, Purse
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept, refuse
from props.gamefile.fields import Document

actions = Actions()


@actions.add
def remove(game: Aboard, player: PlayerId) -> Verdict:
    """Take a player out of the game. Their things go to lost property and their money to staff."""
    name = game.name(player)
    if player in game.calls:
        return refuse("calling", f"{name} is calling for help. See to that, and give the all-clear first.")
    game.edit(_without(game, player))
    for item_id in sorted(key for key, item in game.items.items() if item.owner == player):
        item = game.items[item_id]
        if item.within in ("person", "room") or (item.within == "safe" and item.receipt is None):
            game.move(item_id, "", "safe")
    return accept("removed", f"{name} leaves the game. Their things are in lost property.")


def follow_departures(game: Aboard, before: Voyage | None) -> None:
    """Close the purse, requests and alerts of each player whom an edit has taken out."""
    sheets = before.players if before else {}
    for player in sorted(sheets.keys() - game.setup.players.keys()):
        game.departures.put(player, Departure(sheets[player].name, game.t))
        if money := cents(sheets[player].money) + game.purses.get(player, Purse()).gained:
            purses.transfer(game, player, None, money, "Left the game.")
        asked = [key for key, row in game.requests.items() if (row.player, row.status) == (player, "open")]
        resources.close_requests(game, sorted(asked), "denied", "Left the game.")
        game.dismiss_alerts(f"unconscious:{player}")
        if player in game.fighters:
            game.fighters.change(player, engaged=False)


def left_behind(voyage: Voyage, player: str) -> Document:
    """Return a patch to the file's items, by which those of a player become lost property."""
    return {
        item_id: {"owner": None} | ({"in": "safe"} if item.in_ in ("person", "room") else {})
        for item_id, item in voyage.items.items()
        if item.owner == player
    }


def _without(game: Aboard, player: str) -> Document:
    """Return the patch that takes a player out of the file, and out of its items and cues."""
    items = left_behind(game.setup, player)
    # With nobody left, a cue would fire for everybody. It is kept, to be fired by hand.
    by_hand = dict.fromkeys(("player", "verdict", "node"))
    cues = {
        cue_id: {"player": others} if (others := [it for it in cue.player if it != player]) else by_hand
        for cue_id, cue in game.setup.cues.items()
        if player in cue.player
    }
    return (
        {"players": {player: None}} | ({"items": items} if items else {}) | ({"cues": cues} if cues else {})
    )
