"""Type and codes on a card. Lengths are in points, from the card's lower left corner."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby
from typing import Literal

import segno
from reportlab.lib.colors import Color, black, white
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from props.errors import quoted

BOOK = "EBGaramond-Medium"
BOLD = "EBGaramond-ExtraBold"
DRIPPING = "RubikWetPaint-Regular"
"""Capitals only, for the words that we choose ourselves."""
CODE = "Courier-Bold"

GREY = Color(0.38, 0.38, 0.38)
SMALLEST = 6.5
LEADING = 1.16
STICKER_RADIUS = 36  # The common round sticker is 25 mm across.
QUIET_MODULES = 4

Align = Literal["left", "centre", "right"]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@cache
def _letters(font: str) -> frozenset[int]:
    """Load a font, and say which characters it has."""
    face = TTFont(font, BytesIO((files("hub.printing") / "fonts" / f"{font}.ttf").read_bytes()))
    registerFont(face)
    return frozenset(face.face.charToGlyph)


class Pen:
    """Draws on a canvas, and keeps a warning for whatever it could not print as it was given."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.card = ""
        self.warnings: dict[str, None] = {}
        self._reported: set[str] = set()

    def text(
        self,
        text: str,
        box: Box,
        size: float,
        font: str = BOOK,
        align: Align = "centre",
        colour: Color = black,
        top: bool = False,
    ) -> None:
        """Set text in a box, as large as fits up to `size`: in its middle, or from its `top`."""
        lines, size = self._fit(self._printable(text, font), box, size, font)
        height = sum(step for _, _, step in lines) * size
        y = box.y + box.height - (0 if top else (box.height - height) / 2)
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(colour)
        for line, indent, step in lines:
            y -= step * size
            spare = box.width - stringWidth(line, font, size)
            x = box.x + {"left": indent * size, "centre": spare / 2, "right": spare}[align]
            self.canvas.drawString(x, y + 0.3 * size, line)

    def qr(self, link: str, x: float, y: float, side: float) -> None:
        """A QR code, whose `side` includes the white border that a camera needs."""
        rows = segno.make_qr(link, error="m").matrix
        module = side / (len(rows) + 2 * QUIET_MODULES)
        self.canvas.setFillColor(white)
        self.canvas.rect(x, y, side, side, stroke=0, fill=1)
        self.canvas.saveState()
        self.canvas.transform(
            module, 0, 0, -module, x + QUIET_MODULES * module, y + side - QUIET_MODULES * module
        )
        path = self.canvas.beginPath()
        for down, row in enumerate(rows):
            across = 0
            for dark, run in groupby(row):
                length = len(list(run))
                if dark:
                    path.rect(across, down, length, 1)
                across += length
        self.canvas.setFillColor(black)
        self.canvas.drawPath(path, stroke=0, fill=1)
        self.canvas.restoreState()

    def code(self, url: str, code: str, x: float, y: float, side: float) -> None:
        """A thing's QR code, with its short code in the sixth of `side` below it."""
        self.qr(f"{url}/c/{code}", x, y + side / 6, side)
        self.canvas.setFillColor(white)
        self.canvas.rect(x, y, side, side / 6, stroke=0, fill=1)
        self.canvas.setFillColor(black)
        self.canvas.setFont(CODE, side / 5)
        self.canvas.drawCentredString(x + side / 2, y + side / 24, code)

    def spot(self, words: str, x: float, y: float, radius: float = STICKER_RADIUS) -> None:
        """The dashed ring where a sticker goes."""
        self.canvas.saveState()
        self.canvas.setDash(3, 3)
        self.canvas.setLineWidth(0.7)
        self.canvas.setStrokeColor(GREY)
        self.canvas.setFillColor(white)
        self.canvas.circle(x, y, radius, fill=1)
        self.canvas.restoreState()
        self.text(words, Box(x - 0.8 * radius, y - 0.6 * radius, 1.6 * radius, 1.2 * radius), 9, colour=GREY)

    def rule(self, x: float, y: float, width: float, weight: float = 0.6) -> None:
        self.canvas.setStrokeColor(black)
        self.canvas.setLineWidth(weight)
        self.canvas.line(x, y, x + width, y)

    def _printable(self, text: str, font: str) -> str:
        letters = _letters(font)
        spaced = (" " if c.isspace() and c != "\n" else c for c in unicodedata.normalize("NFC", text))
        seen = [c for c in spaced if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f"]
        lacking = [c for c in dict.fromkeys(seen) if c != "\n" and ord(c) not in letters]
        if news := [c for c in lacking if c not in self._reported]:
            self._reported.update(news)
            named = ", ".join(f"{quoted(c)} (U+{ord(c):04X})" for c in news[:12]) + " and more" * (
                len(news) > 12
            )
            self._warn(
                f"the font has no {named}, in {quoted(text)}. Each is printed as _ wherever it comes: "
                "write it in by hand, or spell it in Latin, Greek or Cyrillic letters."
            )
        return "".join("_" if c in lacking else c for c in seen)

    def _fit(
        self, text: str, box: Box, size: float, font: str
    ) -> tuple[list[tuple[str, float, float]], float]:
        widest = max((stringWidth(word, font, 1) for word in text.split()), default=1) or 1
        # A word is made smaller before it is broken, but only so far.
        size = min(size, box.height / LEADING, max(box.width / widest - 0.01, size / 2.5, SMALLEST))
        while True:
            lines = _wrap(text, box.width / size, font)
            if sum(step for _, _, step in lines) * size <= box.height + 0.01:
                return lines, size
            if size <= SMALLEST:
                break
            size = max(size * 0.95, SMALLEST)
        self._warn(f"{quoted(text)} is too long for its card, and is cut short. Shorten it.")
        while len(lines) > 1 and sum(step for _, _, step in lines) * size > box.height:
            lines.pop()
        last, indent, step = lines.pop()
        return [*lines, (last[:-2] + "…", indent, step)], size

    def _warn(self, warning: str) -> None:
        self.warnings[f"{self.card}: {warning}"] = None


def _wrap(text: str, width: float, font: str) -> list[tuple[str, float, float]]:
    """Each line with its indent and its step down from the last, all in ems. A bullet's lines hang."""
    lines: list[tuple[str, float, float]] = []
    for paragraph in text.split("\n"):
        hang = stringWidth("• ", font, 1) if paragraph.startswith("• ") else 0
        indent, step = 0.0, LEADING + (0.25 if hang and lines else 0)
        line, used = "", 0.0
        for word in paragraph.split():
            for piece in _pieces(word, width - hang, font):
                length = stringWidth(f" {piece}" if line else piece, font, 1)
                if line and indent + used + length > width:
                    lines.append((line, indent, step))
                    line, used, indent, step = piece, stringWidth(piece, font, 1), hang, LEADING
                else:
                    line, used = f"{line} {piece}" if line else piece, used + length
        lines.append((line, indent, step))
    return lines


def _pieces(word: str, width: float, font: str) -> list[str]:
    """A word, broken if no line could hold it."""
    if stringWidth(word, font, 1) <= width:
        return [word]
    pieces, used = [""], 0.0
    for letter in word:
        length = stringWidth(letter, font, 1)
        if used + length > width:
            pieces.append("")
            used = 0
        pieces[-1] += letter
        used += length
    return pieces
