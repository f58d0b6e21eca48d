"""What staff do to item cards: corrections, edits of the game file's items, and printing."""

from typing import Literal

from hub.games.ship.character import Stat
from hub.games.ship.model import CONTAINERS, Uses, Voyage
from hub.games.ship.model import Item as Listing
from hub.games.ship.rules import diary
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import ItemId, Note, What, number
from hub.games.ship.rules.rows import Item
from hub.rules.actions import Actions, PlayerId, one_of
from hub.rules.verdict import Verdict, accept, refuse
from props.gamefile.base import spoken

actions = Actions()

GONE = refuse("no_item", "That item is no longer in the game.")


@actions.add
def put(game: Aboard, item: ItemId, to: PlayerId, in_: Literal["person", "room"] = "person") -> Verdict:
    """Hand an item to a player from anywhere, as for a theft, a search or a lost receipt."""
    if item not in game.items:
        return GONE
    if not game.owns(to, item) or game.whereabouts(item) == "safe":
        diary.tell(game, to, f"A game master gives you: {game.items[item].name}.")
    game.move(item, to, in_)
    return accept("put", f"{game.items[item].name} goes to {game.name(to)}.")


@actions.add
def scrap(game: Aboard, item: ItemId) -> Verdict:
    """Take an item out of the game, as when it is eaten, broken or thrown overboard."""
    if item not in game.items:
        return GONE
    name = game.items[item].name
    take_out_of_game(game, item)
    return accept("scrapped", f"{name} is out of the game.")


@actions.add_checked(one_of("item", "what"))
def plant(
    game: Aboard,
    at: What,
    item: ItemId | None = None,
    what: What | None = None,
    attack: Stat = 0,
    evade: Stat = 0,
    bonus: Stat = 0,
    uses: Uses | None = None,
    visible: bool = False,
    bag: bool = False,
    attributes: Note = "",
) -> Verdict:
    """Leave something to be found: an `item` of the game, or a new one that is called `what`."""
    if item is None:
        item = game.mint("item")
        game.items.put(
            item, Item(what or "", "", "", attack, evade, visible, bag, attributes, None, bonus, uses)
        )
    elif item not in game.items:
        return GONE
    game.move(item, "", "")
    game.items.change(item, at=at)
    # Passengers stand at the desk, where the feed shows this message.
    return accept("planted", "An item is planted. Print its card, and hide it there.", item=item)


def take_out_of_game(game: Aboard, item: str) -> None:
    """Remove an item. A bag's contents stay where the bag was."""
    for packed in game.contents(item):
        _unpack(game, packed)
    game.items.remove(item)


def _unpack(game: Aboard, item: str) -> None:
    """Take an item out of its bag, and put it where the bag is."""
    bag = game.items[game.items[item].within]
    game.items.change(item, owner=bag.owner, within=bag.within, receipt=bag.receipt, at=bag.at)


def _listed(voyage: Voyage | None) -> dict[str, Item]:
    return {
        item_id: Item(
            item.name or spoken(item_id).capitalize(),
            item.owner or "",
            "" if item.at else item.in_,
            item.attack,
            item.evade,
            item.visible,
            item.bag,
            item.attributes,
            bonus=item.bonus,
            uses=item.uses,
            at=item.at,
        )
        for item_id, item in (voyage.items if voyage else {}).items()
    }


def as_listings(game: Aboard) -> dict[str, Listing]:
    """Return every item as it is now, in the file's form: the file's own, then the rest by age."""
    made = sorted(game.items.keys() - game.setup.items.keys(), key=lambda it: (number(it), it))
    rows = {it: game.items[it] for it in [*game.setup.items, *made] if it in game.items}
    return {it: Listing.model_construct(**row._asdict(), in_=row.within) for it, row in rows.items()}


def follow_items(game: Aboard, before: Voyage | None) -> None:
    """Update the items after an edit. One is moved only if the edit changes its place."""
    old, new = _listed(before), _listed(game.setup)
    for item_id, listed in new.items():
        was, now = old.get(item_id), game.items.get(item_id)
        if was is None:
            game.items.put(item_id, listed)
            continue
        if now is not None and listed.uses and was.uses and now.uses:
            listed = listed._replace(uses=max(listed.uses - (was.uses - now.uses), 1))
        if _is_moved(game, was, listed, now):
            game.items.put(item_id, listed)
        elif now is not None:
            game.items.put(
                item_id, listed._replace(owner=now.owner, within=now.within, receipt=now.receipt, at=now.at)
            )
    _repack(game)
    for item_id in sorted((old.keys() - new.keys()) & game.items.keys()):
        take_out_of_game(game, item_id)


def _is_moved(game: Aboard, was: Item, listed: Item, now: Item | None) -> bool:
    """Return whether an edit of the file, from `was` to `listed`, puts the item where the file says."""
    if (was.owner, was.within, was.at) == (listed.owner, listed.within, listed.at):
        return False
    if was.owner and listed.owner:
        return True
    # A change of hiding place, or a passenger's leaving, takes nothing from whoever has the item by now.
    if now is None or now.receipt is not None or (now.at and now.at != was.at):
        return False
    return now.owner == was.owner or now.owner not in game.setup.players


def _repack(game: Aboard) -> None:
    """Unpack whatever an edit has left in a bag against the rules, or in a bag that is gone."""
    for item_id in sorted(game.items):
        item = game.items[item_id]
        if item.within in CONTAINERS or item.at:
            continue
        bag = game.items.get(item.within)
        if bag is None or not (bag.within in CONTAINERS or bag.at):
            game.items.change(item_id, within="person" if item.owner else "safe")
        elif item.bag or item.visible or not bag.bag:
            _unpack(game, item_id)
        else:
            game.items.change(item_id, owner=bag.owner)
