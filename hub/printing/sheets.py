"""Cards laid out in rows on sheets of paper, so that straight cuts part them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from reportlab.lib.pagesizes import A4, LETTER

from hub.printing.pen import GREY, Box, Pen

PAPERS = {"letter": LETTER, "a4": A4}
# What both papers can hold, inside the margins that a printer cannot reach.
FULL, HALF, TALL = 528, 264, 720
MARK_GAP, MARK_LENGTH = 3, 12


@dataclass(frozen=True)
class Card:
    """A piece of paper to cut out. `section` and `id` name the thing that it stands for."""

    kind: str
    section: str
    id: str
    width: int
    height: int
    draw: Callable[[Pen], None]
    packet: str | None = None
    """A player's id. The cards of one packet come together, in order, on pages of their own."""

    @property
    def is_private(self) -> bool:
        return self.kind in ("briefing", "sheet")


Row = list[Card]


def lay_out(cards: list[Card]) -> list[list[Row]]:
    """Return the rows of each page. Each packet has pages of its own, as have the other private cards."""
    packets: dict[str | None, list[Card]] = {}
    for card in cards:
        packets.setdefault(card.packet, []).append(card)
    pages: list[list[Row]] = []
    gathered = (card for packet in packets.values() for card in packet)
    for _, batch in groupby(gathered, lambda card: card.packet or card.is_private):
        used = TALL
        for row in _rows(list(batch)):
            if used + row[0].height > TALL:
                pages.append([])
                used = 0
            pages[-1].append(row)
            used += row[0].height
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
