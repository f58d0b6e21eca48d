"""Ship's pictures, after a steamship line's stationery."""

from reportlab.lib.colors import Color, white
from reportlab.pdfgen.canvas import Canvas

from hub.printing.shapes import placed, shape

NAVY = Color(0.05, 0.12, 0.27)


def frame(canvas: Canvas, x: float, width: float, height: float) -> None:
    """Draw a border of two rules, with a lozenge in each corner."""
    canvas.setStrokeColor(NAVY)
    for inset, weight in ((5, 1.8), (8.5, 0.5)):
        canvas.setLineWidth(weight)
        canvas.rect(x + inset, inset, width - 2 * inset, height - 2 * inset)
    for across in (x + 8.5, x + width - 8.5):
        for up in (8.5, height - 8.5):
            lozenge(canvas, across, up, 8)


def lozenge(canvas: Canvas, x: float, y: float, size: float) -> None:
    with placed(canvas, x, y, size, ink=NAVY):
        shape(canvas, (-50, 0), (0, 50), (50, 0), (0, -50))


def flourish(canvas: Canvas, x: float, y: float, width: float) -> None:
    """Draw a rule that is thickest in the middle, centred on x."""
    with placed(canvas, x, y, 100, ink=NAVY):
        for side in (-1, 1):
            shape(canvas, (side * 5, 0), (side * 9, 0.9), (side * width / 2, 0), (side * 9, -0.9))
    lozenge(canvas, x, y, 5)


def steamer(canvas: Canvas, x: float, y: float, size: float) -> None:
    """Draw a liner with two funnels and three masts. (x, y) is on the waterline."""
    with placed(canvas, x, y, size, ink=NAVY):
        shape(canvas, (-42, 0), (-43, 3, -47, 4, -47, 9), (-20, 6.5, 20, 6.5, 46, 10), (43, 0))
        canvas.rect(-24, 7.8, 44, 3, stroke=0, fill=1)
        canvas.setLineWidth(0.25)
        canvas.lines(
            [(-46, 9, -34, 32), (-34, 32, -20, 10), (50, 12, 30, 35), (30, 35, 20, 10), (44, 9.5, 50, 12)]
        )
        canvas.lines([(-34, 32, -2, 35), (-2, 35, 30, 35), (40, 9, 30.5, 27), (-39, 8, -33.5, 25)])
        canvas.setLineWidth(0.7)
        for foot, top in ((-32, 33), (0, 37), (32, 37)):
            canvas.lines([(foot, 7, foot - 2, top), (foot - 7, top - 13, foot + 5, top - 12)])
            shape(canvas, (foot - 2, top), (foot - 8, top - 1.2), (foot - 2, top - 2.4))
        for foot in (-15, 9):
            shape(canvas, (foot, 10), (foot + 5, 10), (foot + 4, 22), (foot - 1, 22))
            for puff in range(5):
                canvas.setFillGray(0.45 + puff * 0.09)
                canvas.circle(
                    foot + 0.5 - puff * 2.7, 24 + puff**0.6 * 1.6, 1.5 + puff * 0.3, stroke=0, fill=1
                )
            canvas.setFillColor(NAVY)
        canvas.setFillColor(white)
        for across in range(-34, 40, 4):
            canvas.circle(across, 4.3, 0.6, stroke=0, fill=1)
        canvas.setLineWidth(0.45)
        for row, half in enumerate((48, 39, 24)):
            for across in range(-half, half, 6):
                up = -0.6 - 2.2 * row
                canvas.bezier(across, up, across + 2, up - 1.6, across + 4, up - 1.6, across + 6, up)


def anchor(canvas: Canvas, x: float, y: float, size: float) -> None:
    with placed(canvas, x, y, size, ink=NAVY):
        canvas.setLineWidth(4.5)
        canvas.circle(0, 40, 8)
        canvas.roundRect(-21, 19, 42, 6, 3, stroke=0, fill=1)
        for _ in range(2):
            shape(
                canvas,
                (-0.5, 32),
                (3, 32),
                (4.5, -30),
                (12, -38, 27, -30, 32, -16),
                (25, -17),
                (41, 0),
                (43, -22),
                (38, -18),
                (32, -38, 12, -42, -0.5, -50),
            )
            canvas.scale(-1, 1)
