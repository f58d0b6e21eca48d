"""What the cards of every game are printed with: the hub's address, the codes, and the safety lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hub.printing.pen import BOLD, GREY, Box, Pen
from props.briefings import safety_lines
from props.gamefile.base import Safety


@dataclass
class Links:
    """Codes are by `section/id` and sign-in tokens by player. Both are filled in before a card is drawn."""

    url: str
    codes: Mapping[str, str] = field(default_factory=dict)
    tokens: Mapping[str, str] = field(default_factory=dict)

    def code(self, pen: Pen, name: str, x: float, y: float, side: float) -> None:
        pen.code(self.url, self.codes[name], x, y, side)

    def sign_in(self, pen: Pen, player_id: str, box: Box) -> None:
        side = min(box.width, box.height - 34)
        pen.qr(f"{self.url}/in/{self.tokens[player_id]}", box.x + (box.width - side) / 2, box.y + 34, side)
        pen.text("Scan to sign in", Box(box.x, box.y + 20, box.width, 16), 13, BOLD)
        pen.text("Show this to nobody: whoever scans it plays as you.", Box(box.x, box.y, box.width, 21), 9)


def heading(name: str) -> str:
    """A name from the middle of a sentence, as it stands alone."""
    return name[:1].upper() + name[1:] if name.startswith("the ") else name


def bullets(rules: tuple[str, ...]) -> str:
    return "\n".join(f"• {rule}" for rule in rules)


def safety_strip(pen: Pen, safety: Safety, box: Box) -> None:
    """The three lines side by side. One that the file leaves out is a blank, to fill in by hand."""
    x = box.x
    for (label, value), share in zip(safety_lines(safety), (0.27, 0.43, 0.3), strict=True):
        width = box.width * share - 6
        pen.text(label.upper(), Box(x, box.y + box.height - 8, width, 8), 6.5, align="left", colour=GREY)
        if value:
            pen.text(value, Box(x, box.y, width, box.height - 8), box.height / 2.4, BOLD, "left", top=True)
        else:
            pen.rule(x, box.y + 1, width, 0.4)
        x += box.width * share
