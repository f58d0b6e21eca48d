"""Envelopes, giving, using, finding, and the safe."""

from typing import Annotated

from pydantic import Field

from hub.games.ship.model import ENVELOPE_LABELS
from hub.games.ship.rules import cards, diary
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import Envelope, ItemId, ReceiptId, number
from hub.games.ship.rules.rows import Deposit, Item
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()

CENTRAL_CLOSED = refuse("central_closed", "Central is closed, and so is the safe.")
IN_FIGHT = refuse("in_fight", "Items cannot be moved while a fight is open.")


def _cannot_move_items(game: Aboard, player: str) -> Verdict | None:
    return game.cannot_act(player) or (IN_FIGHT if game.is_fighting(player) else None)


def _not_yours(game: Aboard, player: str) -> Verdict:
    # Its name would tell a player what somebody else has.
    return refuse("not_yours", f"That does not belong to {game.name(player)}.")


def _not_carried(game: Aboard, player: str, item: str) -> Verdict:
    return refuse("not_on_person", f"{game.name(player)} is not carrying that: {game.items[item].name}.")


@actions.add
def stow(game: Aboard, player: PlayerId, item: ItemId, in_: Envelope) -> Verdict:
    if refusal := _cannot_move_items(game, player):
        return refusal
    into_bag = in_ not in ("person", "room")
    handled = [item, in_] if into_bag else [item]
    if not all(game.owns(player, thing) for thing in handled):
        return _not_yours(game, player)
    if any(game.whereabouts(thing) == "safe" for thing in handled):
        return refuse("in_safe", "That is in the safe. Withdraw it first.")
    card = game.items[item]
    if into_bag and card.bag:
        return refuse("bag_in_bag", "A bag cannot go in a bag.")
    if into_bag and card.visible:
        return refuse("must_be_visible", f"That must be shown, so it cannot go in a bag: {card.name}.")
    game.move(item, player, in_)
    envelope = game.items[in_].name if into_bag else ENVELOPE_LABELS[in_]
    return accept("stowed", f"{game.name(player)} moves {card.name} to {envelope}.")


@actions.add
def give(game: Aboard, player: PlayerId, item: ItemId, to: PlayerId) -> Verdict:
    if refusal := _cannot_move_items(game, player):
        return refusal
    if not game.owns(player, item):
        return _not_yours(game, player)
    if not game.carries(player, item):
        return _not_carried(game, player, item)
    if not game.health[to].online:
        return refuse("offline", f"{game.name(to)} is off-line, with the badge off.")
    if game.is_fighting(to):
        return IN_FIGHT
    game.move(item, to, "person")
    name = game.items[item].name
    diary.note(game, player, f"You give {name} to {game.name(to)}.")
    diary.tell(game, to, f"{game.name(player)} gives you: {name}.")
    return accept("given", f"{game.name(player)} gives {name} to {game.name(to)}.")


@actions.add
def use(game: Aboard, player: PlayerId, item: ItemId) -> Verdict:
    """Spend one of an item's uses. Staff are told, and rule on what it does."""
    if refusal := game.cannot_act(player):
        return refusal
    if not game.owns(player, item):
        return _not_yours(game, player)
    if not game.carries(player, item):
        return _not_carried(game, player, item)
    card = game.items[item]
    if card.uses is None:
        return refuse("no_use", f"That has no uses to spend: {card.name}. Show its card to a game master.")
    game.items.change(item, uses=card.uses - 1)
    if card.uses == 1:
        cards.take_out_of_game(game, item)
    left = {1: "That was its last use.", 2: "1 use is left."}.get(
        card.uses, f"{card.uses - 1} uses are left."
    )
    message = f"{game.name(player)} uses {card.name}. {left}"
    back = f" Its card says: {card.attributes}" if card.attributes else ""
    game.alert("used", message + back, f"{item}/{card.uses}")
    diary.note(game, player, f"You use {card.name}. {left}")
    return accept("used", message)


@actions.add
def find(game: Aboard, player: PlayerId, item: ItemId) -> Verdict:
    """Pick up an item that lies about."""
    if refusal := game.cannot_act(player):
        return refusal
    if item not in game.items or (card := game.items[item]).at is None:
        return refuse("not_there", "That is not lying about. Somebody may have been quicker.")
    game.move(item, player, "person")
    diary.note(game, player, f"You find {card.name} ({card.at}).")
    return accept("found", f"{game.name(player)} finds: {card.name}.")


@actions.add
def deposit(
    game: Aboard, player: PlayerId, items: Annotated[list[ItemId], Field(min_length=1, max_length=500)]
) -> Verdict:
    if refusal := _cannot_move_items(game, player):
        return refusal
    if not game.central_is_open:
        return CENTRAL_CLOSED
    if not all(game.owns(player, item) for item in items):
        return _not_yours(game, player)
    for item in items:
        if not game.carries(player, item):
            return _not_carried(game, player, item)
    receipt = game.mint("receipt")
    names = tuple(game.items[item].name for item in dict.fromkeys(items))
    for item in items:
        game.move(item, player, "safe", receipt)
    game.deposits.put(receipt, Deposit(player, names, game.t))
    wording = f"Central holds for the bearer: {', '.join(names)}."
    game.items.put(receipt, Item(f"Receipt No. {number(receipt)}", player, attributes=wording))
    message = f"{game.name(player)} leaves in the safe: {', '.join(names)}."
    diary.note(game, player, f"You leave in the safe: {', '.join(names)}.")
    return accept("deposited", message, receipt=receipt)


@actions.add
def withdraw(game: Aboard, player: PlayerId, receipt: ReceiptId) -> Verdict:
    if refusal := _cannot_move_items(game, player):
        return refusal
    if not game.central_is_open:
        return CENTRAL_CLOSED
    if not game.carries(player, receipt):
        return refuse("no_receipt", f"{game.name(player)} does not carry that receipt, or it is spent.")
    held = sorted(item_id for item_id, item in game.items.items() if item.receipt == receipt)
    for item in held:
        game.move(item, player, "person")
    game.items.remove(receipt)
    taken = tuple(game.items[item].name for item in held)
    game.deposits.change(receipt, withdrawn_by=player, withdrawn_t=game.t, taken=taken)
    names = ", ".join(taken) or "nothing"
    diary.note(game, player, f"You take from the safe: {names}.")
    return accept("withdrawn", f"{game.name(player)} takes from the safe: {names}.", items=held)
