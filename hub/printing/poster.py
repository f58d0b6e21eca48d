"""The poster that gets phones on to the game's Wi-Fi."""

from collections.abc import Iterator
from functools import partial

from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.press import NO_INTERNET, Links, wifi_code
from hub.printing.sheets import FULL, TALL, Card
from props.gamefile import GameFile


def posters(game: GameFile, links: Links) -> Iterator[Card]:
    """Yield the poster, if the game file names a Wi-Fi."""
    if game.wifi.name:
        yield Card("poster", "wifi", "poster", FULL, TALL, partial(_poster, game, links))


def _poster(game: GameFile, links: Links, pen: Pen) -> None:
    wifi, width = game.wifi, FULL - 60
    pen.text(game.title, Box(30, 640, width, 56), 42, BOLD)
    pen.rule(30, 630, width)
    pen.text("1. Join the Wi-Fi", Box(30, 580, width, 36), 28, BOLD)
    pen.qr(wifi_code(wifi), (FULL - 230) / 2, 350, 230)
    pen.text(f"Network: {wifi.name}", Box(30, 324, width, 26), 20)
    pen.text(f"Password: {wifi.password}" if wifi.password else "No password", Box(30, 298, width, 26), 20)
    pen.text("2. Stay on it", Box(30, 236, width, 36), 28, BOLD)
    pen.text(NO_INTERNET, Box(60, 180, width - 60, 54), 18)
    pen.text("3. Scan the sign-in code on your own card", Box(30, 116, width, 36), 26, BOLD)
    pen.text("Use the phone's camera. There is no app to install.", Box(30, 90, width, 24), 18)
    pen.text(f"The game is at {links.url}", Box(30, 30, width, 20), 14, colour=GREY)
