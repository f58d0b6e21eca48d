"""The cards of a game that brings none of its own: a badge and a sign-in card for each player."""

from collections.abc import Iterator
from functools import partial

from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import Links, safety_strip
from hub.printing.sheets import FULL, HALF, Card
from props.gamefile import GameFile

HEIGHT = 180


def plain_cards(game: GameFile, links: Links) -> Iterator[Card]:
    """Yield every badge, and then every sign-in card."""
    for player in game.players:
        yield Card("badge", "players", player, HALF, HEIGHT, partial(_badge, game, links, player))
    for player in game.players:
        yield Card("briefing", "players", player, FULL, HEIGHT, partial(_sign_in, game, links, player))


def _badge(game: GameFile, links: Links, player: str, pen: Pen) -> None:
    pen.text(game.title, Box(16, 157, 232, 13), 10, colour=GREY)
    pen.text(game.players[player].name, Box(16, 122, 232, 34), 29, BOLD)
    pen.spot("RFID sticker here", 60, 81)
    links.code(pen, f"players/{player}", 168, 42, 73)
    pen.rule(16, 38, 232, 0.4)
    safety_strip(pen, game.safety, Box(16, 12, 238, 25))


def _sign_in(game: GameFile, links: Links, player: str, pen: Pen) -> None:
    pen.text(game.title, Box(18, 146, 360, 18), 14, align="left", colour=GREY)
    pen.text(game.players[player].name, Box(18, 104, 360, 40), 32, BOLD, "left")
    advice = "Scan the code with your phone, and keep its page open. To call for help, hold Help."
    pen.text(advice, Box(18, 54, 360, 44), 13, align="left", top=True)
    pen.rule(18, 46, 360, 0.4)
    safety_strip(pen, game.safety, Box(18, 12, 366, 30))
    links.sign_in(pen, player, Box(398, 14, 118, 152))
