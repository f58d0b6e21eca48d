"""What anybody can see of the passengers, worked out once for all phones."""

from collections import defaultdict
from functools import cached_property
from hashlib import blake2s
from typing import Any

from pydantic_core import to_json

from hub.games.ship.character import Audience
from hub.games.ship.rules import purses
from hub.games.ship.rules.aboard import Aboard

Json = dict[str, Any]


class Deck:
    """The public side of one state of a game. Many views share its parts, so nothing may change them."""

    def __init__(self, game: Aboard) -> None:
        self._setup = game.setup
        self._tables = [dict(table) for table in _tables_read(game)]
        shows = shown_items(game)
        self.players = {player: outside(game, player, shows[player]) for player in game.setup.players}
        self.fronts = {
            item: {"name": game.items[item].name, "owner": player, "in": "person"}
            for player in self.players
            for item in shows[player]
        }
        self.owned: dict[str, list[str]] = {}
        """The ids of each player's items. They are for that player's view only, as are those in `asked`."""
        for key, item in game.items.items():
            self.owned.setdefault(item.owner, []).append(key)
        self.asked: dict[str, list[str]] = {}
        for key, request in game.requests.items():
            self.asked.setdefault(request.player, []).append(key)

    def is_of(self, game: Aboard) -> bool:
        """Return whether this game would give the same deck."""
        return self._setup is game.setup and self._tables == _tables_read(game)

    @cached_property
    def digest(self) -> str:
        """A short text that changes whenever `players` or `fronts` does."""
        return blake2s(to_json([self.players, self.fronts]), digest_size=8).hexdigest()


_latest: Deck | None = None


def deck_of(game: Aboard) -> Deck:
    """Return the game's deck. The last one is used again if it fits, as every phone asks at each change."""
    global _latest
    deck = _latest
    if deck is None or not deck.is_of(game):
        deck = _latest = Deck(game)
    return deck


def _tables_read(game: Aboard) -> list[Json]:
    return [game.health, game.items, game.purses, game.requests]


def shown_items(game: Aboard) -> defaultdict[str, list[str]]:
    """Return, for each player, the ids of the items that everybody sees on their person."""
    shows = defaultdict(list)
    worn = (key for key, item in game.items.items() if item.visible and item.within == "person")
    for item_id in sorted(worn):
        shows[game.items[item_id].owner].append(item_id)
    return shows


def outside(game: Aboard, player: str, shows: list[str], reader: Audience = "public") -> Json:
    """Return a player's name, stickers and shown items, and the fields that this reader may see."""
    listed, hp, visibility = game.setup.players[player], game.health[player].hp, game.setup.visibility
    seen = {"name": listed.name, "green": hp == listed.hp, "orange": hp > 0, "shows": shows}
    if visibility.shows("money", reader):
        seen["money"] = purses.balance(game, player) / 100
    fields = game.setup.public_fields[player] if reader == "public" else visibility.readable(listed, reader)
    return seen | fields
