"""Ship on paper: a packet for each character, and then the cards that belong to nobody."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from hub.games.ship.model import Voyage
from hub.games.ship.paper import cards, sheet, stickers
from hub.printing.press import Links
from hub.printing.sheets import Card


def packets(game: Voyage, links: Links) -> Iterator[Card]:
    """Yield every card of a voyage, in the order in which it is printed."""
    held: defaultdict[str | None, list[str]] = defaultdict(list)
    for item_id, item in game.items.items():
        bag = game.items.get(item.in_)
        in_safe = "safe" in (item.in_, bag and bag.in_)
        held[item.owner if item.owner in game.players and not in_safe else None].append(item_id)
    for player_id in game.players:
        for card in _packet(game, links, player_id, held[player_id]):
            yield replace(card, packet=player_id)
    yield from cards.items(game, links, held[None])
    yield from cards.bag_labels(game, held[None])


def _packet(game: Voyage, links: Links, player_id: str, items: list[str]) -> Iterator[Card]:
    yield sheet.ticket(game, links, player_id)
    yield from sheet.character(game, player_id, items)
    yield cards.badge(game, links, player_id)
    yield from cards.items(game, links, items)
    yield from cards.envelope_labels(game, player_id)
    yield from cards.bag_labels(game, items)
    yield stickers.stickers(player_id, game.players[player_id])
