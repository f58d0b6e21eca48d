"""Draws each kind of node from the pin plan. Run it again when the plan changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from firmware.beacon import LED_LEGS
from firmware.wiring import HEADER, SELECT_PINS, SPI_PINS, Wiring

KINDS = {
    "wand": ("Wand, glove or station", Wiring()),
    "door": ("Door", Wiring(door_switch=True)),
    "two-sided-door": ("Door with a reader on each side", Wiring(readers=2, door_switch=True)),
    "relay": ("Station with a relay", Wiring(relay="active-high")),
}
SUPPLY, FIVE_VOLTS = 17, 2
INKS = {
    "3.3V": "#d62728", "VCC": "#d62728", "GND": "#222222", "SDA": "#b8860b", "SCK": "#7b3fb5",
    "MOSI": "#0a8f9c", "MISO": "#e07000", "RST": "#8c564b",
    "red": "#d62728", "green": "#1a8f2a", "blue": "#1f5fd6",
}  # fmt: skip
OTHER_INK = "#c2378e"
WIDTH, HEIGHT, TOP, PITCH, ROW, BOX = 960, 760, 100, 32, 24, 200
ODD_X, EVEN_X = 400, 432


@dataclass(frozen=True)
class Leg:
    name: str
    pin: int | None
    resistor: str = ""


@dataclass(frozen=True)
class Part:
    name: str
    left: bool
    top: int
    legs: list[Leg]


def parts(wiring: Wiring) -> Iterator[Part]:
    pin = {name: HEADER[bcm] for name, bcm in wiring.pins_in_use.items()}
    for side, top, ground in zip(wiring.sides, (250, 500), (20, 30), strict=False):
        bus = [Leg(name, HEADER[SPI_PINS[name]]) for name in ("SCK", "MOSI", "MISO")]
        rest = [Leg("IRQ", None), Leg("GND", ground), Leg("RST", pin[f"{side}_reset"]), Leg("3.3V", SUPPLY)]
        name = f"{side.title()} reader" if wiring.readers > 1 else "Reader"
        yield Part(name, False, top, [Leg("SDA", HEADER[SELECT_PINS[side]]), *bus, *rest])
    yield Part("RGB LED", True, 170, [Leg("long leg", 9), *(Leg(leg, pin[leg], "220 Ω") for leg in LED_LEGS)])
    yield Part("Buzzer", False, 130, [Leg("+", pin["buzzer"], "220 Ω"), Leg("-", 14)])
    yield Part("Button", True, 450, [Leg("one leg", 25), Leg("other leg", pin["button"])])
    if wiring.door_switch:
        yield Part("Door switch", True, 580, [Leg("one leg", pin["door_switch"]), Leg("other leg", 39)])
    if wiring.relay != "none":
        yield Part("Relay module", False, 8, [Leg("VCC", FIVE_VOLTS), Leg("GND", 6), Leg("IN", pin["relay"])])


def purpose(pin: int) -> str:
    return (
        f"GPIO {HEADER.index(pin)}" if pin in HEADER else {SUPPLY: "3.3V", FIVE_VOLTS: "5V"}.get(pin, "GND")
    )


def place(pin: int) -> tuple[int, int]:
    return ODD_X if pin % 2 else EVEN_X, TOP + (pin - 1) // 2 * PITCH


def ink(leg: Leg) -> str:
    return INKS["GND"] if leg.pin and purpose(leg.pin) == "GND" else INKS.get(leg.name, OTHER_INK)


def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" {more}>{words}</text>'


def draw_wire(leg: Leg, pin: int, edge: int, y: int, left: bool) -> Iterator[str]:
    x, level = place(pin)
    way = -1 if left else 1
    path = f"M{x} {level}"
    if (x == ODD_X) != left:
        # It crosses the header between two rows of pins.
        level += PITCH // 2
        path += f"L{x + way * PITCH // 2} {level}"
    start, end = (ODD_X - 35 if left else EVEN_X + 35), edge - way * (75 if leg.resistor else 15)
    middle = (start + end) // 2
    path += f"H{start}C{middle} {level} {middle} {y} {end} {y}H{edge}"
    yield f'<path d="{path}" fill="none" stroke="{ink(leg)}" stroke-width="2.5"/>'
    if leg.resistor:
        at = edge - way * 40
        yield f'<rect x="{at - 24}" y="{y - 8}" width="48" height="16" rx="3" fill="#f3e2c0" stroke="#555"/>'
        yield text(at, y, leg.resistor, more='font-size="11"')


def draw_part(part: Part) -> Iterator[str]:
    x = 20 if part.left else WIDTH - 20 - BOX
    height = 40 + ROW * len(part.legs)
    yield f'<rect x="{x}" y="{part.top}" width="{BOX}" height="{height}" rx="8" fill="#eef" stroke="#556"/>'
    yield text(x + BOX // 2, part.top + 18, part.name, more='font-weight="bold"')
    for row, leg in enumerate(part.legs):
        y = part.top + 46 + row * ROW
        yield text(x + 10, y, leg.name, "start")
        yield text(x + BOX - 10, y, f"pin {leg.pin}, {purpose(leg.pin)}" if leg.pin else "not used", "end")
        if leg.pin:
            yield from draw_wire(leg, leg.pin, x + BOX if part.left else x, y, part.left)


def picture(title: str, wiring: Wiring) -> str:
    fitted = list(parts(wiring))
    used = {leg.pin: ink(leg) for part in fitted for leg in part.legs}
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        'font-family="sans-serif" font-size="13">',
        f"<title>{title}: wiring</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        text(20, 28, title, "start", 'font-size="20" font-weight="bold"'),
        text(ODD_X + 16, TOP - 38, "The Pi's header, from above. Pin 1 is at the SD card's end."),
        f'<rect x="{ODD_X - 20}" y="{TOP - 20}" width="72" height="{PITCH * 20 + 8}" rx="6" fill="#dfe8df"/>',
    ]
    for part in fitted:
        lines += draw_part(part)
    for pin in range(1, 41):
        x, y = place(pin)
        lines.append(f'<circle cx="{x}" cy="{y}" r="11" fill="{used.get(pin, "#fff")}" stroke="#888"/>')
        lines.append(text(x, y, pin, more=f'font-size="11" fill="{"#fff" if pin in used else "#666"}"'))
    return "\n".join([*lines, "</svg>\n"])


def table(wiring: Wiring, beyond: Wiring | None = None) -> str:
    """The wires as Markdown, without those that `beyond` has too."""
    had = [part.legs for part in parts(beyond)] if beyond else []
    rows = [
        f"| {part.name} | {leg.name}{leg.resistor and ', through ' + leg.resistor} "
        f"| {leg.pin} | {purpose(leg.pin)} |"
        for part in parts(wiring)
        for leg in part.legs
        if leg.pin and part.legs not in had
    ]
    return "\n".join(["| Part | Leg | Header pin | Which is |", "|---|---|---|---|", *rows])


if __name__ == "__main__":
    before = None
    for kind, (title, wiring) in KINDS.items():
        Path(__file__).with_name(f"{kind}.svg").write_text(picture(title, wiring), encoding="utf-8")
        print(f"{title}\n\n{table(wiring, before)}\n")
        before = wiring
