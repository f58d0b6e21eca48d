"""Ship's part of the editor: a change to one item or passenger also moves the items that depend on it."""

from hub.games.ship.model import CONTAINERS
from hub.web.editor.draft import Draft
from hub.web.editor.parts import Editor
from props.gamefile.edits import diff
from props.gamefile.fields import Document

Items = dict[str, Document]
PLACE = ("owner", "in", "at")


def follow_up(before: Draft, after: Draft) -> Document:
    """Return the patch that keeps every item in a place where it can be."""
    old, new = before.things("items"), after.things("items")
    moved = {item_id: dict(item) for item_id, item in new.items()}
    for item_id in old.keys() & new.keys():
        _settle(old[item_id], moved[item_id], moved)
    for item in moved.values():
        _follow_bag(item, old, moved)
    patch = diff(new, moved)
    return {"items": patch} if patch else {}


def _kept_in(item: Document) -> str:
    return str(item.get("in", "person")).lower()


def _settle(was: Document, item: Document, items: Items) -> None:
    """Make the other keys of an item's place agree with the one that has changed."""
    if item.get("at") and not was.get("at"):
        _place(item, {"at": item["at"]})
    elif item.get("owner") and item["owner"] != was.get("owner"):
        stays = was.get("owner") and _kept_in(item) in CONTAINERS
        _place(item, {"owner": item["owner"], "in": item.get("in") if stays else None})
    elif was.get("owner") and not item.get("owner") and _kept_in(item) in CONTAINERS:
        _place(item, {"in": "safe"})
    elif _kept_in(item) != _kept_in(was) and _kept_in(item) not in CONTAINERS:
        bags = [
            bag_id
            for bag_id, bag in items.items()
            if bag.get("bag") and _kept_in(item) in (bag_id, str(bag.get("name")).lower())
        ]
        bags = [bag_id for bag_id in bags if items[bag_id].get("owner") == item.get("owner")] or bags
        if len(bags) == 1:
            _place(item, {"owner": items[bags[0]].get("owner"), "in": bags[0]})


def _follow_bag(item: Document, old: Items, new: Items) -> None:
    """Give a packed item its bag's new owner, or leave it where its removed bag was."""
    bag_id = _kept_in(item)
    if bag_id not in old:
        return
    if bag_id not in new:
        _place(item, old[bag_id])
    elif new[bag_id].get("owner") != old[bag_id].get("owner"):
        _place(item, {"owner": new[bag_id].get("owner"), "in": bag_id})


def _place(item: Document, place: Document) -> None:
    for key in PLACE:
        if place.get(key) is None:
            item.pop(key, None)
        else:
            item[key] = place[key]


EDITOR = Editor(follow_up=follow_up, unprinted=("routine", "locked_until_start", "players.tags"))
