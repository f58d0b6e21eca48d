"""Helpers for drawing the cards' artwork."""

from collections.abc import Iterator
from contextlib import contextmanager

from reportlab.lib.colors import Color, black
from reportlab.pdfgen.canvas import Canvas


@contextmanager
def placed(
    canvas: Canvas, x: float, y: float, size: float, turn: float = 0, ink: Color = black
) -> Iterator[None]:
    """Draw round (x, y), in units of which 100 make `size`."""
    canvas.saveState()
    canvas.translate(x, y)
    canvas.rotate(turn)
    canvas.scale(size / 100, size / 100)
    canvas.setFillColor(ink)
    canvas.setStrokeColor(ink)
    yield
    canvas.restoreState()


def shape(canvas: Canvas, *steps: tuple[float, ...]) -> None:
    """Fill an outline. A step is a point, or a curve's two handles and its end."""
    path = canvas.beginPath()
    path.moveTo(*steps[0])
    for step in steps[1:]:
        (path.lineTo if len(step) == 2 else path.curveTo)(*step)
    path.close()
    canvas.drawPath(path, stroke=0, fill=1)
