"""Type and codes on a card. Lengths are in points, from the card's lower left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import segno
from reportlab.lib.colors import Color, black, white
from reportlab.pdfgen.canvas import Canvas

from hub.printing.system_fonts import Shaped, font_to_install
from hub.printing.typesetting import (
    BOLD,
    BOOK,
    DRIPPING,
    LEADING,
    MISSING,
    Line,
    measure,
    missing,
    runs,
    tidy,
    wrap,
)
from props.errors import quoted

__all__ = [
    "BOLD",
    "BOOK",
    "DRIPPING",
    "GREY",
    "LEADING",
    "STICKER_RADIUS",
    "Align",
    "Box",
    "Line",
    "Pen",
    "wrap",
]

CODE = "Courier-Bold"

GREY = Color(0.38, 0.38, 0.38)
SMALLEST = 6.5
STICKER_RADIUS = 36  # The common round sticker is 25 mm across.
QUIET_MODULES = 4
FILL_NON_ZERO = 1  # A glyph's strokes overlap, and the other rule would leave holes there.

Align = Literal["left", "centre", "right"]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


class Pen:
    """Draws on a canvas, and keeps a warning for whatever it could not print as it was given."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.card = ""
        self.warnings: dict[str, None] = {}
        self._reported: set[tuple[str, ...]] = set()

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
        lines, size = self._fit(tidy(text), box, size, font)
        self.lines(lines, box, size, font, align, colour, top)

    def lines(
        self,
        lines: Sequence[Line],
        box: Box,
        size: float,
        font: str = BOOK,
        align: Align = "left",
        colour: Color = black,
        top: bool = True,
    ) -> None:
        """Set lines that `wrap` made, at exactly this size. They take `sum(line.step) * size` points."""
        self._report_missing(" ".join(line.text for line in lines), font)
        height = sum(line.step for line in lines) * size
        y = box.y + box.height - (0 if top else (box.height - height) / 2)
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(colour)
        for line in lines:
            y -= line.step * size
            parts = runs(line.text, font, line.is_rtl)
            spare = box.width - sum(part.width for part in parts) * size
            start = spare - line.indent * size if line.is_rtl and len(lines) > 1 else line.indent * size
            x = box.x + {"left": start, "centre": spare / 2, "right": spare}[align]
            for part in parts:
                if part.shaped:
                    self._outlines(part.text, part.shaped, x, y + 0.3 * size, size)
                else:
                    self.canvas.drawString(x, y + 0.3 * size, part.text)
                x += part.width * size

    def qr(self, link: str, x: float, y: float, side: float) -> None:
        """Draw a QR code, whose `side` includes the white border that a camera needs."""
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
        """Draw a thing's QR code, with its short code in the sixth of `side` below it."""
        self.qr(f"{url}/c/{code}", x, y + side / 6, side)
        self.canvas.setFillColor(white)
        self.canvas.rect(x, y, side, side / 6, stroke=0, fill=1)
        self.canvas.setFillColor(black)
        self.canvas.setFont(CODE, side / 5)
        self.canvas.drawCentredString(x + side / 2, y + side / 24, code)

    def spot(self, words: str, x: float, y: float, radius: float = STICKER_RADIUS) -> None:
        """Draw the dashed ring where a sticker goes."""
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

    def _outlines(self, text: str, shaped: Shaped, x: float, y: float, size: float) -> None:
        canvas = self.canvas
        canvas.saveState()
        canvas.translate(x, y)
        # Outlines cannot be searched for, so an invisible letter is marked as standing for the words.
        canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
        stand_in = canvas.beginText(0, 0)
        stand_in.setTextRenderMode(3)
        stand_in.setFont(CODE, size)
        stand_in.setHorizScale(100 * max(shaped.width, 0.1) / 0.6)
        stand_in.textOut("x")
        canvas.drawText(stand_in)
        canvas.addLiteral("EMC")
        canvas.scale(size / shaped.units, size / shaped.units)
        at = (0, 0)
        for outline, across, up in shaped.glyphs:
            if outline:
                canvas.translate(across - at[0], up - at[1])
                canvas.drawPath(outline, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
                at = (across, up)
        canvas.restoreState()

    def _report_missing(self, text: str, font: str) -> None:
        lacking = tuple(missing(text, font))
        if lacking and lacking not in self._reported:
            self._reported.add(lacking)
            fonts = " and ".join(dict.fromkeys(font_to_install(letter[0]) for letter in lacking))
            self._warn(
                f"{quoted(text)} needs the font {fonts}: none here has {quoted(''.join(lacking))}, "
                f"which is printed as {MISSING}. Install it and print again."
            )

    def _fit(self, text: str, box: Box, size: float, font: str) -> tuple[list[Line], float]:
        widest = max((measure(word, font) for word in text.split()), default=1) or 1
        # A word is made smaller before it is broken, but only so far.
        size = min(size, box.height / LEADING, max(box.width / widest - 0.01, size / 2.5, SMALLEST))
        while True:
            lines = wrap(text, box.width, size, font)
            if sum(line.step for line in lines) * size <= box.height + 0.01:
                return lines, size
            if size <= SMALLEST:
                break
            size = max(size * 0.95, SMALLEST)
        self._warn(f"{quoted(text)} is too long for its card, and is cut short. Shorten it.")
        while len(lines) > 1 and sum(line.step for line in lines) * size > box.height:
            lines.pop()
        last = lines.pop()
        return [*lines, last._replace(text=last.text[:-2] + "…")], size

    def _warn(self, warning: str) -> None:
        self.warnings[f"{self.card}: {warning}"] = None
