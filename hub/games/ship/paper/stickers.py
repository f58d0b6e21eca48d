"""The stickers of a badge: green and orange for its front, and one for each hit point for its back."""

from functools import partial
from math import ceil
from textwrap import shorten

from reportlab.lib.colors import Color, black, white

from hub.games.ship.character import Passenger
from hub.printing.pen import BOLD, GREY, Box, Pen
from hub.printing.sheets import FULL, HALF, Card

LABEL = 90
DOT_RADIUS = 18  # Half an inch across, as stationers sell them.
# A dark one and a light one, each with its word: they differ with no colour too.
DOTS = (("UNHURT", Color(0, 0.42, 0.2), white), ("AWAKE", Color(1, 0.68, 0.22), black))
POINT_RADIUS, POINT_PITCH = 8, 18
POINT_COLOUR = Color(0.66, 0.12, 0.1)
MARGIN, TOP_ROW = 6, 47
ADVICE = "Small ones go on the badge's back: one a hit point."


def stickers(player_id: str, player: Passenger) -> Card:
    """Return one card with all of a player's stickers. It is label-sized if they fit."""
    width = HALF if _height(player.hp, HALF) <= LABEL else FULL
    height = max(_height(player.hp, width), LABEL)
    return Card("sticker", "players", player_id, width, height, partial(_draw, player, width, height))


def _across(width: int) -> int:
    return (width - 2 * MARGIN) // POINT_PITCH


def _height(hp: int, width: int) -> int:
    return TOP_ROW + ceil(hp / _across(width)) * POINT_PITCH + MARGIN


def _draw(player: Passenger, width: int, height: int, pen: Pen) -> None:
    canvas = pen.canvas
    for position, (word, colour, ink) in enumerate(DOTS * 2):
        x, y = 25 + 40 * position, height - 24
        canvas.setFillColor(colour)
        canvas.setStrokeColor(black)
        canvas.circle(x, y, DOT_RADIUS, fill=1)
        pen.text(word, Box(x - 17, y - 6, 34, 12), 7, BOLD, colour=ink)
    pen.text(shorten(player.name, 24, placeholder="…"), Box(168, height - 20, 92, 14), 9, BOLD)
    pen.text(ADVICE, Box(168, height - 43, 92, 23), 8, colour=GREY)
    for point in range(player.hp):
        row, column = divmod(point, _across(width))
        x, y = MARGIN + POINT_PITCH // 2 + column * POINT_PITCH, height - TOP_ROW - 9 - row * POINT_PITCH
        canvas.setFillColor(POINT_COLOUR)
        canvas.circle(x, y, POINT_RADIUS, stroke=0, fill=1)
        pen.text(str(point + 1), Box(x - 7.5, y - 5, 15, 10), 8, BOLD, colour=white)
