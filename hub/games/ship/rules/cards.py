"""What staff do to item cards: corrections, edits of the game file's items, and printing."""

from typing import Literal

from hub.games.ship.model import CONTAINERS, Voyage
from hub.games.ship.model import Item as Listing
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import ItemId, number
from hub.games.ship.rules.rows import Item
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept, refuse
from props.gamefile.base import spoken

actions = Actions()

GONE = refuse("no_item", "That item is no longer in the game.")


@actions.add
def put(game: Aboard, item: ItemId, to: PlayerId, in_: Literal["person", "room"] = "person") -> Verdict:
    """For a theft, the search of a cabin, or a lost receipt."""
    if item not in game.items:
        return GONE
    game.move(item, to, in_)
    return accept("put", f"{game.items[item].name} goes to {game.name(to)}.")


@actions.add
def scrap(game: Aboard, item: ItemId) -> Verdict:
    """For what is eaten, broken or thrown overboard."""
    if item not in game.items:
        return GONE
    name = game.items[item].name
    _take_out_of_game(game, item)
    return accept("scrapped", f"{name} is out of the game.")


def _take_out_of_game(game: Aboard, item: str) -> None:
    for packed in game.contents(item):
        _unpack(game, packed)
    game.items.remove(item)


def _unpack(game: Aboard, item: str) -> None:
    """Lay it beside its bag."""
    bag = game.items[game.items[item].within]
    game.items.change(item, owner=bag.owner, within=bag.within, receipt=bag.receipt)


def _listed(voyage: Voyage | None) -> dict[str, Item]:
    return {
        item_id: Item(
            item.name or spoken(item_id).capitalize(),
            item.owner,
            item.in_,
            item.attack,
            item.evade,
            item.visible,
            item.bag,
            item.attributes,
        )
        for item_id, item in (voyage.items if voyage else {}).items()
    }


def made_in_play(game: Aboard) -> dict[str, Listing]:
    """The cards of the items and receipts that the game file does not list, oldest first."""
    return {
        item_id: Listing.model_construct(**game.items[item_id]._asdict())
        for item_id in sorted(game.items.keys() - game.setup.items.keys(), key=lambda it: (number(it), it))
    }


def follow_items(game: Aboard, before: Voyage | None) -> None:
    """An edit changes an item's card wherever play has taken it, and moves it only if it says where to."""
    old, new = _listed(before), _listed(game.setup)
    for item_id, listed in new.items():
        was, now = old.get(item_id), game.items.get(item_id)
        if was is None or (was.owner, was.within) != (listed.owner, listed.within):
            game.items.put(item_id, listed)
        elif now is not None:
            game.items.put(item_id, listed._replace(owner=now.owner, within=now.within, receipt=now.receipt))
    _repack(game)
    for item_id in sorted((old.keys() - new.keys()) & game.items.keys()):
        _take_out_of_game(game, item_id)


def _repack(game: Aboard) -> None:
    """Play and an edit can each be lawful, and still leave something in a bag that may not be there."""
    for item_id in sorted(game.items):
        item = game.items[item_id]
        if item.within in CONTAINERS:
            continue
        bag = game.items.get(item.within)
        if bag is None or bag.within not in CONTAINERS:
            game.items.change(item_id, within="person")
        elif item.bag or item.visible or not bag.bag:
            _unpack(game, item_id)
        else:
            game.items.change(item_id, owner=bag.owner)
