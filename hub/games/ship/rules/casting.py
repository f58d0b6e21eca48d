"""Taking a passenger out of the game."""

from hub.games.ship.rules import purses, resources
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Departure
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept, refuse
from props.gamefile.fields import Document

actions = Actions()


@actions.add
def remove(game: Aboard, player: PlayerId) -> Verdict:
    """Their things go to lost property, their money to staff, and their mail stays in the mail file."""
    name = game.name(player)
    if player in game.calls:
        return refuse("calling", f"{name} is calling for help. See to that, and give the all-clear first.")
    if money := purses.balance(game, player):
        purses.transfer(game, player, None, money, "Left the game.")
    asked = [key for key, row in game.requests.items() if (row.player, row.status) == (player, "open")]
    resources.close_requests(game, sorted(asked), "denied", "Left the game.")
    game.dismiss_alerts(f"unconscious:{player}")
    if player in game.fighters:
        game.fighters.change(player, engaged=False)
    game.departures.put(player, Departure(name, game.t))
    game.edit(_without(game, player))
    for item_id in sorted(key for key, item in game.items.items() if item.owner == player):
        item = game.items[item_id]
        if item.within in ("person", "room") or (item.within == "safe" and item.receipt is None):
            game.move(item_id, "", "safe")
    return accept("removed", f"{name} leaves the game. Their things are in lost property.")


def _without(game: Aboard, player: str) -> Document:
    """The patch that takes a player out of the file, and out of every item and cue that names them."""
    items = {
        item_id: {"owner": None} | ({"in": "safe"} if item.in_ in ("person", "room") else {})
        for item_id, item in game.setup.items.items()
        if item.owner == player
    }
    cues = {
        cue_id: {"player": others} if (others := [it for it in cue.player if it != player]) else None
        for cue_id, cue in game.setup.cues.items()
        if player in cue.player
    }
    return (
        {"players": {player: None}} | ({"items": items} if items else {}) | ({"cues": cues} if cues else {})
    )
