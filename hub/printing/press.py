"""What the cards of every game are printed with: the hub's address, the codes, and the safety lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from segno.helpers import make_wifi_data

from hub.printing.pen import BOLD, GREY, Box, Pen
from props.briefings import safety_lines
from props.gamefile.base import Safety, Wifi

NO_INTERNET = "If Android says that it has no internet, choose “Stay connected”, or turn mobile data off."


@dataclass
class Links:
    """Codes are by `section/id` and sign-in tokens by player. Both are filled in before a card is drawn."""

    url: str
    codes: Mapping[str, str] = field(default_factory=dict)
    tokens: Mapping[str, str] = field(default_factory=dict)
    wifi: Wifi = field(default_factory=Wifi)

    def code(self, pen: Pen, name: str, x: float, y: float, side: float) -> None:
        pen.code(self.url, self.codes[name], x, y, side)

    def sign_in(self, pen: Pen, player_id: str, box: Box) -> None:
        """Fill a box with a player's sign-in code, and with the Wi-Fi's if the game file names one."""
        if self.wifi.name:
            self._join_and_sign_in(pen, player_id, box)
            return
        side = min(box.width, box.height - 34)
        pen.qr(f"{self.url}/in/{self.tokens[player_id]}", box.x + (box.width - side) / 2, box.y + 34, side)
        pen.text("Scan to sign in", Box(box.x, box.y + 20, box.width, 16), 13, BOLD)
        pen.text("Show this to nobody: whoever scans it plays as you.", Box(box.x, box.y, box.width, 21), 9)

    def _join_and_sign_in(self, pen: Pen, player_id: str, box: Box) -> None:
        """Draw the two codes in opposite corners, so that a camera sees one at a time."""
        side = min(box.width - 42, (box.height - 24) * 0.56)
        small, top = box.height - 24 - side, box.y + box.height
        pen.qr(wifi_code(self.wifi), box.x, top - small, small)
        pen.text("1. Join the Wi-Fi", Box(box.x + small, top - small, box.width - small, small), 11, BOLD)
        pen.text(NO_INTERNET, Box(box.x, box.y + side, box.width, 24), 7)
        pen.qr(f"{self.url}/in/{self.tokens[player_id]}", box.x + box.width - side, box.y, side)
        words = box.width - side
        pen.text("2. Sign in", Box(box.x, box.y + side * 0.6, words, side * 0.4), 11, BOLD)
        pen.text("Show this to nobody.", Box(box.x, box.y, words, side * 0.6), 8, top=True)


def wifi_code(wifi: Wifi) -> str:
    """Return the text of a QR code that joins this network."""
    return make_wifi_data(wifi.name or "", wifi.password, "WPA" if wifi.password else None)


def heading(name: str) -> str:
    """Capitalise a name such as "the gold key", to stand alone."""
    return name[:1].upper() + name[1:] if name.startswith("the ") else name


def bullets(rules: tuple[str, ...]) -> str:
    return "\n".join(f"• {rule}" for rule in rules)


def safety_strip(pen: Pen, safety: Safety, box: Box) -> None:
    """Draw the three safety lines side by side, with a blank for each that the file leaves out."""
    x = box.x
    for (label, value), share in zip(safety_lines(safety), (0.27, 0.43, 0.3), strict=True):
        width = box.width * share - 6
        pen.text(label.upper(), Box(x, box.y + box.height - 8, width, 8), 6.5, align="left", colour=GREY)
        if value:
            pen.text(value, Box(x, box.y, width, box.height - 8), box.height / 2.4, BOLD, "left", top=True)
        else:
            pen.rule(x, box.y + 1, width, 0.4)
        x += box.width * share
