"""A microcontroller's board, put together from its pin plan."""

from collections.abc import Callable
from typing import Any

from firmware.beacon import LED_LEGS, Beacon
from firmware.board import BUTTON_SETTLES_S, DOOR_SETTLES_S, Board
from firmware.chip import Chip
from firmware.clock import Clock
from firmware.micro.plans import SPI_BUS, BoardPlan
from firmware.micro.port import machine
from firmware.reader import Reader
from firmware.senses import SIDES
from firmware.switch import Switch

SPI_HZ = 1_000_000
LED_HZ = 1000
FULL = 0xFFFF
# The battery is measured between two equal resistors.
DIVIDER = 2
SUPPLY_V = 3.3
SAMPLES = 8


class BusRegisters:
    """One chip's registers, on a bus that it may share."""

    def __init__(self, spi: Any, select: Any) -> None:
        self._spi = spi
        self._select = select
        self._frame = bytearray(2)

    def read(self, address: int) -> int:
        frame = self._frame
        frame[0], frame[1] = 0x80 | address << 1, 0
        self._select(0)
        self._spi.write_readinto(frame, frame)
        self._select(1)
        return frame[1]

    def write(self, address: int, value: int) -> None:
        frame = self._frame
        frame[0], frame[1] = address << 1, value
        self._select(0)
        self._spi.write(frame)
        self._select(1)


def open_board(plan: BoardPlan, clock: Clock) -> Board:
    pins, pin = plan.pins, machine.Pin
    relay = None if plan.relay == "none" else _output(pins["relay"], plan.relay == "active-high")
    spi = machine.SPI(
        SPI_BUS[plan.board],
        baudrate=SPI_HZ,
        sck=pin(pins["SCK"]),
        mosi=pin(pins["MOSI"]),
        miso=pin(pins["MISO"]),
    )
    readers = []
    for side in SIDES[: plan.readers]:
        registers = BusRegisters(spi, pin(pins[f"{side}_select"], pin.OUT, value=1))
        reset = pin(pins[f"{side}_reset"], pin.OUT, value=1)
        readers.append(Reader(side, Chip(registers, plan.gain_db, clock), reset, clock))
    legs = [_leg(pins[leg], plan.led == "common-cathode") for leg in LED_LEGS if plan.led != "none"]
    buzzer: Callable[[int], None] | None = None
    if plan.buzzer != "none":
        buzzer = _output(pins["buzzer"], True) if plan.buzzer == "active" else _tone(pins["buzzer"])
    button = _switch(pins["button"], BUTTON_SETTLES_S) if plan.button else None
    door = _switch(pins["door_switch"], DOOR_SETTLES_S) if plan.door_switch else None
    return Board(readers, Beacon(legs, buzzer), button, door, clock, relay)


def battery_meter(plan: BoardPlan) -> Callable[[], float]:
    """Return a function that measures the battery, in volts."""
    adc = machine.ADC(machine.Pin(plan.pins["battery"]))
    if plan.board == "esp32":
        adc.atten(machine.ADC.ATTN_11DB)

    def sample() -> float:
        return float(adc.read_uv() / 1e6 if plan.board == "esp32" else adc.read_u16() * SUPPLY_V / FULL)

    return lambda: round(sum(sample() for _ in range(SAMPLES)) * DIVIDER / SAMPLES, 2)


def _output(number: int, active_high: bool) -> Callable[[int], None]:
    pin = machine.Pin(number, machine.Pin.OUT, value=0 if active_high else 1)
    return lambda on: pin(1 if bool(on) == active_high else 0)


def _leg(number: int, active_high: bool) -> Callable[[int], None]:
    pwm = machine.PWM(machine.Pin(number), freq=LED_HZ, duty_u16=0 if active_high else FULL)
    return lambda level: pwm.duty_u16((level if active_high else 255 - level) * FULL // 255)


def _tone(number: int) -> Callable[[int], None]:
    # Another frequency than the LED's, so that an ESP32 gives it a timer of its own.
    pwm = machine.PWM(machine.Pin(number), freq=2 * LED_HZ, duty_u16=0)

    def sound(hz: int) -> None:
        if hz:
            pwm.freq(hz)
        pwm.duty_u16(FULL // 2 if hz else 0)

    return sound


def _switch(number: int, settle_s: float) -> Switch:
    pin = machine.Pin(number, machine.Pin.IN, machine.Pin.PULL_UP)
    return Switch(lambda: not pin(), settle_s)
