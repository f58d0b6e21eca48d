"""Obtaining things, and the queue of requests for the rest."""

from typing import Annotated
from unicodedata import normalize

from pydantic import Field

from hub.games.ship.model import Stat, Voyage
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import Note, What
from hub.games.ship.rules.rows import Item, Request
from hub.rules.actions import Actions, PlayerId
from hub.rules.rows import Moment
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()

FOR_EVERYONE = ("food", "clothing", "necessities")
TODAY_PER_1886 = 20

Price = Annotated[float, Field(ge=0, le=1e12)]


def in_1886(price: float) -> float:
    return price / TODAY_PER_1886


def _plain(what: str) -> str:
    return normalize("NFC", what.strip()).casefold()


def routine_for(voyage: Voyage, player: str) -> list[str]:
    """What a player can obtain without asking."""
    means = voyage.players[player].resources
    listed = [what for what, level in voyage.routine.items() if level <= means]
    return [*FOR_EVERYONE, *(what for what in listed if _plain(what) not in FOR_EVERYONE)]


def _request_key(player: str, what: str) -> str:
    return f"{player}/{_plain(what)}"


@actions.add
def obtain(
    game: Aboard, player: PlayerId, what: What, price: Price | None = None, note: Note = ""
) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    if _plain(what) in map(_plain, routine_for(game.setup, player)):
        return _hand_over(game, Item(what, player))
    key = _request_key(player, what)
    game.requests.put(key, Request(player, what, price, note, game.t))
    game.alert("request", f"{game.name(player)} asks for: {what}.", key)
    return refuse("ask_gm", f"A game master must decide on that, and has been asked: {what}.")


@actions.add
def grant(
    game: Aboard,
    player: PlayerId,
    what: What,
    attack: Stat = 0,
    evade: Stat = 0,
    visible: bool = False,
    bag: bool = False,
    attributes: Note = "",
) -> Verdict:
    return _hand_over(game, Item(what, player, "person", attack, evade, visible, bag, attributes))


@actions.add
def answer(
    game: Aboard,
    player: PlayerId,
    what: What,
    yes: bool,
    note: Note = "",
    attack: Stat = 0,
    evade: Stat = 0,
    visible: bool = False,
    bag: bool = False,
    attributes: Note = "",
) -> Verdict:
    """Settle a request and its alert. If two staff answer at once, only the first counts."""
    key = _request_key(player, what)
    if not _is_open(game, key):
        return refuse("no_request", "That request has been answered already, or was never made.")
    for alert in sorted(game.alerts):
        if alert.rpartition(":")[0] == f"request:{key}" and alert not in game.dismissed:
            game.dismissed.put(alert, Moment(game.t))
    game.requests.change(key, status="granted" if yes else "denied", answer=note)
    if yes:
        return grant(game, player, what, attack, evade, visible, bag, attributes)
    return accept("denied", f"{game.name(player)} may not have: {what}.")


def _is_open(game: Aboard, key: str) -> bool:
    return key in game.requests and game.requests[key].status == "open"


def _hand_over(game: Aboard, item: Item) -> Verdict:
    item_id = game.mint("item")
    game.items.put(item_id, item)
    if _is_open(game, key := _request_key(item.owner, item.name)):
        game.requests.change(key, status="granted")
    return accept("obtained", f"{game.name(item.owner)} obtains: {item.name}.", item=item_id)
