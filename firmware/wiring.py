"""A Pi's pin plan: what is fitted to a node, and where. Pins have their BCM numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from firmware.beacon import LED_LEGS
from firmware.senses import SIDES

LEDS = ("common-cathode", "common-anode", "none")
BUZZERS = ("passive", "active", "none")
RELAYS = ("none", "active-high", "active-low")

DEFAULT_PINS = {
    "near_reset": 25,
    "far_reset": 24,
    "red": 17,
    "green": 27,
    "blue": 22,
    "buzzer": 18,
    "button": 5,
    "door_switch": 6,
    # The Pi pulls this pin low from power-on, so an active-high relay stays off while it boots.
    "relay": 23,
}
SPI_PINS = {"MOSI": 10, "MISO": 9, "SCK": 11}
SELECT_PINS = {"near": 8, "far": 7}
SUPPLY_PINS = {"3.3V": 17, "GND": 20}
TAKEN_PINS = {
    **dict.fromkeys((*SPI_PINS.values(), *SELECT_PINS.values()), "SPI"),
    **dict.fromkeys((14, 15), "the serial port (UART)"),
    **dict.fromkeys((0, 1), "a HAT's memory"),
}
# The place on the 40-pin header of GPIO 0, 1, 2…
HEADER = (
    27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33,
    8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13,
)  # fmt: skip


def pin_name(bcm: int) -> str:
    return f"GPIO {bcm} (header pin {HEADER[bcm]})"


@dataclass(frozen=True)
class Wiring:
    readers: int = 1
    gain_db: int = 33
    led: str = "common-cathode"
    buzzer: str = "passive"
    button: bool = True
    door_switch: bool = False
    pins: Mapping[str, int] = field(default_factory=DEFAULT_PINS.copy)
    relay: str = "none"
    keyboard: str = "none"

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES[: self.readers]

    @property
    def pins_in_use(self) -> dict[str, int]:
        fitted = {
            **{f"{side}_reset": True for side in self.sides},
            **dict.fromkeys(LED_LEGS, self.led != "none"),
            "buzzer": self.buzzer != "none",
            "button": self.button,
            "door_switch": self.door_switch,
            "relay": self.relay != "none",
        }
        return {name: self.pins[name] for name, is_fitted in fitted.items() if is_fitted}

    def where(self, name: str) -> str:
        """Return a pin as people look for it.

        `name` is a key of `pins`, a wire of the bus, or `SIDE_select`.
        """
        if name in SUPPLY_PINS:
            return f"header pin {SUPPLY_PINS[name]}"
        selects = {f"{side}_select": bcm for side, bcm in SELECT_PINS.items()}
        return pin_name({**self.pins, **SPI_PINS, **selects}[name])

    def faults(self) -> Iterator[str]:
        """Yield each pin that cannot be used as planned, with one that can."""
        if not self.readers and self.keyboard == "none":
            yield "hardware.readers: a node with no RC522 needs hardware.keyboard."
        in_use = self.pins_in_use
        # GPIO 2 and 3 have pull-up resistors of their own, so they are allowed but not offered.
        free = [bcm for bcm in range(4, len(HEADER)) if bcm not in TAKEN_PINS and bcm not in in_use.values()]
        owners = dict(TAKEN_PINS)
        # Of two on one pin, the one that was moved there is at fault.
        for name, bcm in sorted(in_use.items(), key=lambda pin: pin[1] != DEFAULT_PINS[pin[0]]):
            if bcm not in range(len(HEADER)):
                yield f"pins.{name}: there is no GPIO {bcm}. Give its BCM number, not its header pin."
            elif bcm in owners:
                yield f"pins.{name}: GPIO {bcm} is taken by {owners[bcm]}. {pin_name(free.pop(0))} is free."
            else:
                owners[bcm] = f"pins.{name}"
