"""Cards laid out in rows on sheets of paper, so that straight cuts part them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reportlab.lib.pagesizes import A4, LETTER

from hub.printing.pen import GREY, Box, Pen

PAPERS = {"letter": LETTER, "a4": A4}
# What both papers can hold, inside the margins that a printer cannot reach.
FULL, HALF, TALL = 528, 264, 720
MARK_GAP, MARK_LENGTH = 3, 12


@dataclass(frozen=True)
class Card:
    kind: str
    section: str
    id: str
    width: int
    height: int
    draw: Callable[[Pen], None]

    @property
    def is_private(self) -> bool:
        return self.kind == "briefing"


Row = list[Card]


def lay_out(cards: list[Card]) -> list[list[Row]]:
    """The rows of each page, with the cards in order. Private cards share no page with others."""
    pages: list[list[Row]] = []
    for row in _rows(cards):
        page = pages[-1] if pages else []
        used = sum(above[0].height for above in page)
        if page and used + row[0].height <= TALL and page[0][0].is_private == row[0].is_private:
            page.append(row)
        else:
            pages.append([row])
    return pages


def _rows(cards: list[Card]) -> Iterator[Row]:
    row: Row = []
    for card in cards:
        if row and (card.height != row[0].height or sum(it.width for it in row) + card.width > FULL):
            yield row
            row = []
        row.append(card)
    if row:
        yield row


def draw_page(pen: Pen, rows: list[Row], paper: str, footer: str) -> None:
    canvas = pen.canvas
    width, height = PAPERS[paper]
    canvas.translate((width - FULL) / 2, (height - TALL) / 2)
    y = TALL
    for row in rows:
        x, y = 0, y - row[0].height
        for card in row:
            canvas.saveState()
            canvas.translate(x, y)
            edge = canvas.beginPath()
            edge.rect(0, 0, card.width, card.height)
            canvas.setStrokeGray(0.7)
            canvas.setLineWidth(0.4)
            canvas.clipPath(edge, stroke=1)
            pen.card = f"{card.section}.{card.id}"
            card.draw(pen)
            canvas.restoreState()
            x += card.width
    _cut_marks(pen, rows)
    pen.card = "title"
    pen.text(footer, Box(8, -19, FULL - 16, 9), 7.5, align="left", colour=GREY)
    canvas.showPage()


def _cut_marks(pen: Pen, rows: list[Row]) -> None:
    canvas = pen.canvas
    canvas.setStrokeGray(0)
    canvas.setLineWidth(0.5)
    cuts = [TALL]
    for row in rows:
        cuts.append(cuts[-1] - row[0].height)
    for y in cuts:
        canvas.line(-MARK_GAP, y, -MARK_GAP - MARK_LENGTH, y)
        canvas.line(FULL + MARK_GAP, y, FULL + MARK_GAP + MARK_LENGTH, y)
    for row, y, outwards in ((rows[0], TALL, 1), (rows[-1], cuts[-1], -0.6)):
        for x in {0, row[0].width, FULL}:
            canvas.line(x, y + outwards * MARK_GAP, x, y + outwards * (MARK_GAP + MARK_LENGTH))
