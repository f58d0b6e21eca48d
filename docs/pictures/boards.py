"""Draws each microcontroller with all of its parts, from the pin plan. Run it again when the plan changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from firmware.micro.plans import PINS

WIDTH, TOP, PITCH, ROW, BOX = 1000, 110, 32, 22, 250
LEFT_X, RIGHT_X = 410, 590
INKS = {"GND": "#222222", "3V3": "#d62728", "red": "#d62728", "green": "#1a8f2a", "blue": "#1f5fd6"}
OTHER_INKS = ("#b8860b", "#7b3fb5", "#0a8f9c", "#e07000", "#8c564b", "#c2378e")


@dataclass(frozen=True)
class Board:
    """Each row of pins as it is printed on the board, from the top."""

    title: str
    usb: str
    gpio: str
    five_volts: str
    left: str
    right: str


BOARDS = {
    "pico-w": Board(
        "Pico W or Pico 2 W",
        "top",
        "GP{}",
        "VBUS",
        "GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15",
        "VBUS VSYS GND 3V3_EN 3V3 VREF GP28 GND GP27 GP26 RUN GP22 GND GP21 GP20 GP19 GP18 GND GP17 GP16",
    ),
    "esp32": Board(
        "ESP32 DevKit with 30 pins",
        "bottom",
        "D{}",
        "VIN",
        "EN VP VN D34 D35 D32 D33 D25 D26 D27 D14 D12 D13 GND VIN",
        "D23 D22 TX0 RX0 D21 D19 D18 D5 D17 D16 D4 D2 D15 GND 3V3",
    ),
}


def parts(kind: str) -> dict[str, dict[str, str]]:
    """Each part's legs, with the pin that each goes to."""
    board = BOARDS[kind]
    pin = {name: board.gpio.format(number) for name, number in PINS[kind].items()}
    bus = {name: pin[name] for name in ("SCK", "MOSI", "MISO")}
    return {
        "Reader": {"SDA": pin["near_select"], **bus, "GND": "GND", "RST": pin["near_reset"], "3.3V": "3V3"},
        "RGB LED": {
            **{f"{leg}, through 220 Ω": pin[leg] for leg in ("red", "green", "blue")},
            "long leg": "GND",
        },
        "Buzzer": {"+, through 220 Ω": pin["buzzer"], "-": "GND"},
        "Button": {"one leg": pin["button"], "other leg": "GND"},
        "Switch": {"one leg": pin["door_switch"], "other leg": "GND"},
        "Relay module": {"IN": pin["relay"], "GND": "GND", "VCC": board.five_volts},
        "Far reader": {"SDA": pin["far_select"], "RST": pin["far_reset"], "the rest": "as the reader"},
        "Battery gauge": {"between the resistors": pin["battery"]},
    }


def text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" {more}>{words}</text>'


def draw_side(kind: str, is_left: bool) -> Iterator[str]:
    """One row of pins, and the parts whose first leg goes to it. A leg for the other row is only named."""
    board = BOARDS[kind]
    row = (board.left if is_left else board.right).split()
    pin_x, box_x = (LEFT_X, 20) if is_left else (RIGHT_X, WIDTH - 20 - BOX)
    edge = box_x + BOX if is_left else box_x
    here = [(name, legs) for name, legs in parts(kind).items() if next(iter(legs.values())) in row]
    top, used = TOP - 20, {}
    for name, legs in sorted(here, key=lambda part: row.index(next(iter(part[1].values())))):
        height = 36 + ROW * len(legs)
        place_and_size = f'x="{box_x}" y="{top}" width="{BOX}" height="{height}"'
        yield f'<rect {place_and_size} rx="8" fill="#eef" stroke="#556"/>'
        yield text(box_x + BOX // 2, top + 16, name, more='font-weight="bold"')
        for index, (leg, pin) in enumerate(legs.items()):
            y = top + 40 + index * ROW
            yield text(box_x + 10, y, leg, "start")
            yield text(box_x + BOX - 10, y, pin, "end")
            if levels := [TOP + place * PITCH for place, label in enumerate(row) if label == pin]:
                level = min(levels, key=lambda level: abs(level - y))
                ink = INKS.get(pin) or INKS.get(leg.split(",")[0]) or OTHER_INKS[index % len(OTHER_INKS)]
                used[level], middle = ink, (edge + pin_x) // 2
                path = f"M{pin_x} {level}C{middle} {level} {middle} {y} {edge} {y}"
                yield f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="2.5"/>'
        top += height + 14
    for place, label in enumerate(row):
        y = TOP + place * PITCH
        yield f'<circle cx="{pin_x}" cy="{y}" r="8" fill="{used.get(y, "#fff")}" stroke="#888"/>'
        yield text(pin_x + (16 if is_left else -16), y, label, "start" if is_left else "end")


def picture(kind: str) -> str:
    board = BOARDS[kind]
    length = PITCH * len(board.left.split()) + 16
    usb_y = TOP - 36 if board.usb == "top" else TOP + length - 40
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {TOP + length + 20}" role="img" '
        'font-family="sans-serif" font-size="13">',
        f"<title>{board.title}: wiring</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(20, 28, board.title, "start", 'font-size="20" font-weight="bold"'),
        text(
            20,
            54,
            "From above. A leg with no wire drawn goes to the pin of that name in the other row.",
            "start",
        ),
        f'<rect x="{LEFT_X - 16}" y="{TOP - 24}" width="212" height="{length}" rx="8" fill="#dfe8df"/>',
        f'<rect x="475" y="{usb_y}" width="50" height="28" rx="3" fill="#ccc" stroke="#888"/>',
        text(500, usb_y + 14, "USB"),
        *draw_side(kind, True),
        *draw_side(kind, False),
    ]
    return "\n".join([*lines, "</svg>\n"])


def table() -> str:
    """The wires of both boards, as Markdown."""
    pico, esp32 = parts("pico-w"), parts("esp32")
    rows = [
        f"| {part} | {leg} | {pin} | {esp32[part][leg]} |" for part in pico for leg, pin in pico[part].items()
    ]
    return "\n".join(["| Part | Leg | Pico W | ESP32 |", "|---|---|---|---|", *rows])


if __name__ == "__main__":
    for each in BOARDS:
        Path(__file__).with_name(f"{each}.svg").write_text(picture(each), encoding="utf-8")
    print(table())
