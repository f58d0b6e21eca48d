"""Ship on paper: badges and their stickers, item cards, envelope labels and boarding passes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from reportlab.lib.colors import Color, black, white

from hub.games.ship import artwork
from hub.games.ship.artwork import NAVY
from hub.games.ship.briefings import PASSENGER
from hub.games.ship.model import Item, Voyage
from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import Links, bullets, heading, safety_strip
from hub.printing.sheets import FULL, HALF, Card

SMALL, LABEL, STRIP, PASS = 180, 90, 60, 240
DOT_RADIUS = 18  # Half an inch across, as stationers sell them.
# A dark one and a light one, each with its word: they differ with no colour too.
DOTS = (("UNHURT", Color(0, 0.42, 0.2), white), ("AWAKE", Color(1, 0.68, 0.22), black))
PLAYERS_A_STRIP = 3


@dataclass(frozen=True)
class ShipCards:
    game: Voyage
    links: Links

    def __iter__(self) -> Iterator[Card]:
        game = self.game
        for player_id in game.players:
            yield Card("badge", "players", player_id, HALF, SMALL, partial(self._badge, player_id))
        for player_id in list(game.players)[::PLAYERS_A_STRIP]:
            yield Card("sticker", "players", player_id, FULL, STRIP, _stickers)
        for item_id, item in sorted(game.items.items(), key=lambda pair: _size(pair[1])):
            yield Card("item", "items", item_id, *_size(item), partial(self._item, item_id))
        for player_id, player in game.players.items():
            whose = f"{player.name} · Cabin {player.cabin}" if player.cabin else player.name
            for where in ("On Person", "In Room"):
                yield Card("envelope", "players", player_id, HALF, LABEL, partial(_envelope, where, whose))
        for item_id in (item_id for item_id, item in game.items.items() if item.bag):
            draw = partial(
                _envelope, heading(game.name_of(item_id, "items")), "What is inside goes where it goes."
            )
            yield Card("envelope", "items", item_id, HALF, LABEL, draw)
        for player_id in game.players:
            yield Card("briefing", "players", player_id, FULL, PASS, partial(self._boarding_pass, player_id))

    def _badge(self, player_id: str, pen: Pen) -> None:
        player = self.game.players[player_id]
        self.links.code(pen, f"players/{player_id}", 180, 40, 73)
        artwork.frame(pen.canvas, 0, HALF, SMALL)
        pen.text(self.game.title.upper(), Box(18, 157, 228, 12), 8.5, colour=NAVY)
        pen.text(player.name, Box(16, 124, 232, 34), 29, BOLD, colour=NAVY)
        pen.spot("RFID sticker here", 51, 81)
        artwork.steamer(pen.canvas, 135, 98, 68)
        pen.text(f"Cabin {player.cabin}" if player.cabin else "Passenger", Box(90, 79, 90, 13), 10, BOLD)
        pen.spot("green", 113, 60, DOT_RADIUS)
        pen.spot("orange", 157, 60, DOT_RADIUS)
        pen.rule(16, 38, 232, 0.4)
        safety_strip(pen, self.game.safety, Box(16, 12, 238, 25))

    def _item(self, item_id: str, pen: Pen) -> None:
        """The front and the back side by side. Folding them needs no printer that can turn a page."""
        item = self.game.items[item_id]
        width, height = _size(item)
        side, name = width / 2, heading(self.game.name_of(item_id, "items"))
        for x in (0, side):
            artwork.frame(pen.canvas, x, side, height)
        pen.text(name, Box(14, 116, side - 28, height - 130), 22, BOLD, colour=NAVY)
        self.links.code(pen, f"items/{item_id}", side / 2 - 36, 26, 72)
        artwork.flourish(pen.canvas, side / 2, 113, 90)
        if item.visible:
            pen.text("MUST BE SHOWN", Box(14, 12, side - 28, 13), 9, BOLD)
        artwork.anchor(pen.canvas, 1.5 * side, height - 29, 26)
        facts = [
            f"{stat} {value:+}" for stat, value in (("Attack", item.attack), ("Evade", item.evade)) if value
        ]
        back = "\n".join(filter(None, [*facts, "Holds other things." * item.bag, item.attributes]))
        pen.text(back or "No more than it seems.", Box(side + 15, 24, side - 30, height - 70), 14)
        pen.text(f"{item_id} · Fold back on the dots", Box(side + 12, 9, side - 24, 16), 6.5, colour=GREY)
        pen.canvas.setDash(1, 3)
        pen.canvas.setLineWidth(0.6)
        pen.canvas.line(side, 0, side, height)

    def _boarding_pass(self, player_id: str, pen: Pen) -> None:
        player, told = self.game.players[player_id], PASSENGER
        artwork.frame(pen.canvas, 0, FULL, PASS)
        artwork.steamer(pen.canvas, 66, 191, 92)
        pen.text(f"PASSAGE TICKET · {self.game.title.upper()}", Box(120, 214, 274, 13), 9, colour=NAVY)
        pen.text(player.name, Box(120, 186, 274, 29), 25, BOLD, colour=NAVY)
        stats = f"Attack {player.attack} · Evade {player.evade} · Hit points {player.hp}"
        stats += f" · Resources {player.resources}"
        pen.text(
            f"Cabin {player.cabin} · {stats}" if player.cabin else stats, Box(112, 172, 286, 15), 10.5, BOLD
        )
        artwork.flourish(pen.canvas, 206, 167, 370)
        hours = [
            f"{label}: {', '.join(str(span).capitalize() for span in spans)}."
            for label, spans in (
                ("Central is open", self.game.central_hours),
                ("Quiet", self.game.quiet_hours),
            )
            if spans
        ]
        rules = bullets((told.aim, *told.rules, *hours))
        pen.text(rules, Box(18, 47, 376, 115), 10.5, align="left", top=True)
        self.links.sign_in(pen, player_id, Box(398, 62, 118, 152))
        pen.rule(18, 44, FULL - 36, 0.4)
        safety_strip(pen, self.game.safety, Box(18, 12, FULL - 30, 30))


def _size(item: Item) -> tuple[int, int]:
    length = len(item.attributes) + 30 * item.attributes.count("\n")
    return (HALF, SMALL) if length <= 200 else (FULL, SMALL if length <= 700 else 2 * SMALL)


def _stickers(pen: Pen) -> None:
    for position in range(4 * PLAYERS_A_STRIP):
        word, colour, ink = DOTS[position % 2]
        x = 22 + 44 * position
        pen.canvas.setFillColor(colour)
        pen.canvas.setStrokeColor(black)
        pen.canvas.circle(x, STRIP / 2, DOT_RADIUS, fill=1)
        pen.text(word, Box(x - 17, STRIP / 2 - 6, 34, 12), 7, BOLD, colour=ink)


def _envelope(where: str, whose: str, pen: Pen) -> None:
    artwork.frame(pen.canvas, 0, HALF, LABEL)
    artwork.anchor(pen.canvas, 42, 45, 48)
    pen.text(where, Box(72, 42, 176, 35), 26, BOLD, colour=NAVY)
    artwork.flourish(pen.canvas, 160, 39, 150)
    pen.text(whose, Box(72, 12, 176, 24), 12)
