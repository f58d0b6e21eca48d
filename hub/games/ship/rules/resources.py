"""Obtaining things, and the queue of requests for the rest."""

from typing import Annotated, Literal
from unicodedata import normalize

from pydantic import Field

from hub.games.ship.character import Stat
from hub.games.ship.model import Uses, Voyage
from hub.games.ship.rules import diary
from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import Note, What
from hub.games.ship.rules.rows import Item, Request
from hub.rules.actions import Actions, PlayerId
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
    """Return the things that a player can obtain without asking."""
    means = voyage.players[player].resources
    listed = [what for what, level in voyage.routine.items() if level <= means]
    return [*FOR_EVERYONE, *(what for what in listed if _plain(what) not in FOR_EVERYONE)]


def _subject(player: str, what: str) -> str:
    return f"{player}/{_plain(what)}"


@actions.add
def obtain(
    game: Aboard,
    player: PlayerId,
    what: What,
    price: Price | None = None,
    note: Note = "",
    kind: Literal["food", "clothing", "necessities"] | None = None,
) -> Verdict:
    """Take a routine thing, or one of a `kind` that is free. Anything else becomes a request."""
    if refusal := game.cannot_act(player):
        return refusal
    is_routine = _plain(what) in map(_plain, routine_for(game.setup, player))
    if is_routine or (kind and _plain(what) not in map(_plain, game.setup.routine)):
        diary.note(game, player, f"You obtain: {what}.")
        wording = "" if is_routine else f"Obtained as {kind}."
        return _hand_over(game, Item(what, player, attributes=wording), _open_requests(game, player, what))
    waiting = [game.requests[key] for key in _open_requests(game, player, what)]
    if not any((request.price, request.note) == (price, note) for request in waiting):
        game.requests.put(game.mint("request"), Request(player, what, price, note, game.t))
    game.alert("request", f"{game.name(player)} asks for: {what}.", _subject(player, what))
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
    bonus: Stat = 0,
    uses: Uses | None = None,
) -> Verdict:
    diary.tell(game, player, f"A game master gives you: {what}.")
    item = Item(what, player, "person", attack, evade, visible, bag, attributes, bonus=bonus, uses=uses)
    return _hand_over(game, item, _open_requests(game, player, what))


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
    bonus: Stat = 0,
    uses: Uses | None = None,
    request: Annotated[str, Field(max_length=1000)] | None = None,
) -> Verdict:
    """Settle the `request` with that id, or else all of the player's open requests for this thing.

    If two staff answer at once, only the first counts.
    """
    settled = [key for key in _open_requests(game, player, what) if request in (None, key)]
    if not settled:
        return refuse("no_request", "That request has been answered already, or was never made.")
    close_requests(game, settled, "granted" if yes else "denied", note)
    diary.tell(game, player, diary.joined(f"Your request is {'granted' if yes else 'denied'}: {what}.", note))
    if yes:
        item = Item(what, player, "person", attack, evade, visible, bag, attributes, bonus=bonus, uses=uses)
        return _hand_over(game, item, [])
    return accept("denied", f"{game.name(player)} may not have: {what}.")


def close_requests(game: Aboard, keys: list[str], status: str, note: str) -> None:
    """Give these requests their answer, and dismiss their alerts."""
    for key in keys:
        game.requests.change(key, status=status, answer=note)
        player, what = game.requests[key][:2]
        prefix = f"request:{_subject(player, what)}"
        still_open = _open_requests(game, player, what)
        game.dismiss_alerts(prefix, {f"{prefix}:{game.requests[other].t:.3f}" for other in still_open})


def _open_requests(game: Aboard, player: str, what: str) -> list[str]:
    return sorted(
        key
        for key, request in game.requests.items()
        if (request.player, request.status) == (player, "open") and _plain(request.what) == _plain(what)
    )


def _hand_over(game: Aboard, item: Item, requests: list[str]) -> Verdict:
    item_id = game.mint("item")
    game.items.put(item_id, item)
    for key in requests:
        game.requests.change(key, status="granted")
    return accept("obtained", f"{game.name(item.owner)} obtains: {item.name}.", item=item_id)
