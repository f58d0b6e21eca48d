"""The things to cut out: badges, item cards and envelope labels."""

from collections.abc import Iterator
from functools import partial

from hub.games.ship.model import ENVELOPE_LABELS, Item, Voyage
from hub.games.ship.paper import artwork
from hub.games.ship.paper.artwork import NAVY
from hub.games.ship.paper.stickers import DOT_RADIUS, LABEL
from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import Links, heading, safety_strip
from hub.printing.sheets import FULL, HALF, Card

SMALL = 180


def badge(game: Voyage, links: Links, player_id: str) -> Card:
    return Card("badge", "players", player_id, HALF, SMALL, partial(_badge, game, links, player_id))


def items(game: Voyage, links: Links, ids: list[str]) -> Iterator[Card]:
    """Yield these items' cards, the smallest first, so that they fill their rows."""
    for item_id in sorted(ids, key=lambda it: _size(game.items[it])):
        yield Card(
            "item", "items", item_id, *_size(game.items[item_id]), partial(_item, game, links, item_id)
        )


def envelope_labels(game: Voyage, player_id: str) -> Iterator[Card]:
    player = game.players[player_id]
    whose = f"{player.name} · Cabin {player.cabin}" if player.cabin else player.name
    for where in ENVELOPE_LABELS.values():
        yield Card("envelope", "players", player_id, HALF, LABEL, partial(_envelope, where, whose))


def bag_labels(game: Voyage, ids: list[str]) -> Iterator[Card]:
    for item_id in (it for it in ids if game.items[it].bag):
        draw = partial(
            _envelope, heading(game.name_of(item_id, "items")), "What is inside goes where it goes."
        )
        yield Card("envelope", "items", item_id, HALF, LABEL, draw)


def _badge(game: Voyage, links: Links, player_id: str, pen: Pen) -> None:
    player = game.players[player_id]
    links.code(pen, f"players/{player_id}", 180, 40, 73)
    artwork.frame(pen.canvas, 0, HALF, SMALL)
    pen.text(game.title.upper(), Box(18, 157, 228, 12), 8.5, colour=NAVY)
    pen.text(player.name, Box(16, 124, 232, 34), 29, BOLD, colour=NAVY)
    pen.spot("RFID sticker here", 51, 81)
    artwork.steamer(pen.canvas, 135, 98, 68)
    pen.text(f"Cabin {player.cabin}" if player.cabin else "Passenger", Box(90, 79, 90, 13), 10, BOLD)
    pen.spot("green", 113, 60, DOT_RADIUS)
    pen.spot("orange", 157, 60, DOT_RADIUS)
    pen.rule(16, 38, 232, 0.4)
    safety_strip(pen, game.safety, Box(16, 12, 238, 25))


def _item(game: Voyage, links: Links, item_id: str, pen: Pen) -> None:
    """Draw a card's front and back side by side, to be folded, so that any printer will do."""
    item = game.items[item_id]
    width, height = _size(item)
    side, name = width / 2, heading(game.name_of(item_id, "items"))
    for x in (0, side):
        artwork.frame(pen.canvas, x, side, height)
    pen.text(name, Box(14, 116, side - 28, height - 130), 22, BOLD, colour=NAVY)
    links.code(pen, f"items/{item_id}", side / 2 - 36, 26, 72)
    artwork.flourish(pen.canvas, side / 2, 113, 90)
    if item.at or item.visible:
        pen.text("SCAN TO PICK IT UP" if item.at else "MUST BE SHOWN", Box(14, 12, side - 28, 13), 9, BOLD)
    artwork.anchor(pen.canvas, 1.5 * side, height - 29, 26)
    pen.text(_back(item) or "No more than it seems.", Box(side + 15, 24, side - 30, height - 70), 14)
    pen.text(f"{item_id} · Fold back on the dots", Box(side + 12, 9, side - 24, 16), 6.5, colour=GREY)
    pen.canvas.setDash(1, 3)
    pen.canvas.setLineWidth(0.6)
    pen.canvas.line(side, 0, side, height)


def _back(item: Item) -> str:
    figures = (("Attack", item.attack), ("Evade", item.evade), ("Every attack", item.bonus))
    lines = [
        *(f"{stat} {value:+}" for stat, value in figures if value),
        f"Uses: {item.uses}" if item.uses else "",
        "Must be shown." if item.at and item.visible else "",
        "Holds other things." if item.bag else "",
        item.attributes,
    ]
    return "\n".join(filter(None, lines))


def _size(item: Item) -> tuple[int, int]:
    back = _back(item)
    length = len(back) + 30 * back.count("\n")
    return (HALF, SMALL) if length <= 240 else (FULL, SMALL if length <= 700 else 2 * SMALL)


def _envelope(where: str, whose: str, pen: Pen) -> None:
    artwork.frame(pen.canvas, 0, HALF, LABEL)
    artwork.anchor(pen.canvas, 42, 45, 48)
    pen.text(where, Box(72, 42, 176, 35), 26, BOLD, colour=NAVY)
    artwork.flourish(pen.canvas, 160, 39, 150)
    pen.text(whose, Box(72, 12, 176, 24), 12)
