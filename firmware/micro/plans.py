"""The pin plans of the microcontrollers. Pins have their GPIO numbers."""

from typing import Any

# The buzzer is on a PWM slice of its own, since the two pins of a slice share one frequency.
PICO_W = {
    "SCK": 18, "MOSI": 19, "MISO": 16, "near_select": 17, "near_reset": 20, "far_select": 21, "far_reset": 22,
    "red": 10, "green": 11, "blue": 12, "buzzer": 8, "button": 14, "door_switch": 15, "relay": 6,
    "battery": 28,
}  # fmt: skip
# No part is on a pin that chooses how the chip boots. The battery is on ADC1, as Wi-Fi takes ADC2.
ESP32 = {
    "SCK": 18, "MOSI": 23, "MISO": 19, "near_select": 21, "near_reset": 22, "far_select": 17, "far_reset": 16,
    "red": 25, "green": 26, "blue": 27, "buzzer": 32, "button": 33, "door_switch": 13, "relay": 4,
    "battery": 34,
}  # fmt: skip
PINS = {"pico-w": PICO_W, "esp32": ESP32}
SPI_BUS = {"pico-w": 0, "esp32": 2}
GPIO_NAME = {"pico-w": "GP", "esp32": "GPIO "}


class BoardPlan:
    """What is fitted to a board and where, from its settings."""

    def __init__(self, settings: dict[str, Any]) -> None:
        fitted = settings["hardware"]
        self.board: str = settings["board"]
        self.pins = PINS[self.board]
        self.readers: int = fitted["readers"]
        self.gain_db: int = fitted["gain_db"]
        self.led: str = fitted["led"]
        self.buzzer: str = fitted["buzzer"]
        self.button: bool = fitted["button"]
        self.door_switch: bool = fitted["door_switch"]
        self.relay: str = fitted["relay"]
        self.battery: bool = fitted["battery"]

    def where(self, name: str) -> str:
        """Return a pin as it is printed on the board."""
        if name in self.pins:
            return f"{GPIO_NAME[self.board]}{self.pins[name]}"
        return "3V3" if name == "3.3V" else name
