"""The chase's pictures. Each is solid ink, so that a black and white printer loses nothing."""

from math import cos, pi, sin, tau
from random import Random

from reportlab.lib.colors import Color, black, white
from reportlab.pdfgen.canvas import Canvas

from hub.printing.shapes import placed, shape

BLOOD = Color(0.52, 0.02, 0.04)


def drips(
    canvas: Canvas, width: float, top: float, depth: float, reach: float, dice: Random, ink: Color
) -> None:
    """Draw a band across the top of a card, which runs down by up to `reach`."""
    x, y = -4.0, top - depth
    steps: list[tuple[float, ...]] = [(x, top), (x, y)]
    while x < width:
        run, half = reach * (0.2 + 0.8 * dice.random() ** 2), dice.uniform(1.1, 1.6 + reach / 14)
        middle = x + dice.uniform(5, 13) + half
        end, level, low = (
            middle + dice.uniform(5, 13) + half,
            top - depth + dice.uniform(-2, 2),
            top - depth - run,
        )
        steps += [
            (middle, y, middle - half * 0.4, y - run / 3, middle - half, low + half),
            (middle - half * 1.2, low - half, middle + half * 1.2, low - half, middle + half, low + half),
            (middle + half * 0.4, level - run / 3, middle, level, end, level),
        ]
        x, y = end, level
    canvas.setFillColor(ink)
    shape(canvas, *steps, (x, top))


def spatter(canvas: Canvas, x: float, y: float, size: float, dice: Random) -> None:
    with placed(canvas, x, y, size, ink=BLOOD):
        for _ in range(7):
            canvas.circle(dice.gauss(0, 5), dice.gauss(0, 5), dice.uniform(6, 11), stroke=0, fill=1)
        for _ in range(9):
            length = dice.uniform(18, 42)
            canvas.rotate(dice.uniform(15, 65))
            shape(
                canvas,
                (4, 4),
                (14, 0.5, length - 6, 0.3, length, 1.4),
                (length, -1.4),
                (length - 6, -0.3, 14, -0.5, 4, -4),
            )
            canvas.circle(length, 0, dice.uniform(1.5, 2.8), stroke=0, fill=1)
        for _ in range(26):
            angle, far = dice.uniform(0, tau), dice.uniform(18, 50)
            canvas.circle(far * cos(angle), far * sin(angle), dice.uniform(0.4, 1.7), stroke=0, fill=1)


def claws(canvas: Canvas, x: float, y: float, size: float, dice: Random) -> None:
    with placed(canvas, x, y, size, turn=-24, ink=BLOOD):
        for across, length in ((-24, 38), (-8, 50), (8, 47), (24, 34)):
            spine = [
                (across + 7 * sin(pi * n / 16), length * (n / 8 - 1), 4.4 * sin(pi * n / 16))
                for n in range(17)
            ]
            left = [(at - half * dice.uniform(0.4, 1), up) for at, up, half in spine]
            right = [(at + half * dice.uniform(0.4, 1), up) for at, up, half in reversed(spine)]
            shape(canvas, *left, *right)


def skull(canvas: Canvas, x: float, y: float, size: float, ink: Color = black, paper: Color = white) -> None:
    with placed(canvas, x, y, size, ink=ink):
        for _ in range(2):
            canvas.setFillColor(ink)
            shape(
                canvas,
                (-1, 50),
                (28, 50, 43, 32, 39, 6),
                (38, -3, 35, -5, 39, -14),
                (38, -24, 27, -22, 23, -29),
                (20, -46),
                (12, -50, 6, -50, -1, -50),
            )
            canvas.scale(-1, 1)
        for _ in range(2):
            canvas.setFillColor(paper)
            shape(canvas, (6, 0), (14, 6, 22, 12, 29, 10), (35, 0, 30, -13, 20, -13), (12, -13, 7, -8, 6, 0))
            shape(canvas, (0.6, -11), (7, -25), (4, -28), (0.6, -25))
            for across in (4, 12):
                shape(canvas, (across - 1, -35), (across + 1, -35), (across + 1.4, -51), (across - 1.4, -51))
            canvas.scale(-1, 1)
        shape(canvas, (10, 51), (5, 38), (12, 31), (7, 19), (15, 31), (8.5, 39), (14, 51))


def key(canvas: Canvas, x: float, y: float, size: float, make: str) -> None:
    """Draw a skeleton key. Keys of one make have the same teeth."""
    dice = Random(make)
    with placed(canvas, x, y, size):
        canvas.roundRect(-26, -2, 76, 4, 2, stroke=0, fill=1)
        for across, half in ((-21, 5), (-16.5, 3.6), (22, 3.4)):
            canvas.roundRect(across, -half, 2.6, 2 * half, 1.3, stroke=0, fill=1)
        canvas.rect(29, -6, 17.5, 5, stroke=0, fill=1)
        for tooth, depth in enumerate(dice.sample([6, 8, 11, 14, 16], 5)):
            canvas.rect(29 + 3.5 * tooth, -depth, 3.55, depth, stroke=0, fill=1)
        canvas.rotate(90)
        skull(canvas, 0, 37, 30)


def padlock(canvas: Canvas, x: float, y: float, size: float) -> None:
    with placed(canvas, x, y, size, turn=-6):
        canvas.setLineWidth(8)
        canvas.roundRect(-21, -20, 42, 66, 21)
        shape(
            canvas,
            (-36, 12),
            (-12, 17, 12, 17, 36, 12),
            (42, -22, 26, -42, 0, -52),
            (-26, -42, -42, -22, -36, 12),
        )
        skull(canvas, 0, -14, 40, ink=white, paper=black)
        canvas.setFillColor(white)
        for across, up in ((-29, 6), (29, 6), (-26, -22), (26, -22), (0, -43)):
            canvas.circle(across, up, 1.8, stroke=0, fill=1)


def eye(canvas: Canvas, x: float, y: float, size: float, ink: Color = black, paper: Color = white) -> None:
    with placed(canvas, x, y, size, ink=ink):
        for across in range(-3, 4):
            foot = (across * 11, 17 - across**2)
            shape(
                canvas,
                (foot[0] - 2.5, foot[1]),
                (across * 16, 40 - 1.7 * across**2),
                (foot[0] + 2.5, foot[1]),
            )
        shape(canvas, (-50, 0), (-22, 32, 22, 32, 50, 0), (22, -29, -22, -29, -50, 0))
        canvas.setFillColor(paper)
        shape(canvas, (-42, 0), (-20, 24, 20, 24, 42, 0), (20, -24, -20, -24, -42, 0))
        canvas.setFillColor(ink)
        canvas.circle(0, 2, 17, stroke=0, fill=1)
        canvas.setFillColor(paper)
        shape(canvas, (0, 16), (5, 8, 5, -4, 0, -12), (-5, -4, -5, 8, 0, 16))


def wand(canvas: Canvas, x: float, y: float, size: float) -> None:
    with placed(canvas, x, y, size, turn=-35):
        shape(canvas, (-4, -55), (4, -55), (1.5, 20), (-1.5, 20))
        for up in (-52, -34, -29):
            canvas.roundRect(-6, up, 12, 3, 1.5, stroke=0, fill=1)
        canvas.setFillColor(BLOOD)
        rays = [(tau * n / 16, 6 if n % 2 else 18 if n % 4 else 30) for n in range(16)]
        shape(canvas, *((far * sin(angle), 26 + far * cos(angle)) for angle, far in rays))
