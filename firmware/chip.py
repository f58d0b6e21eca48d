"""The MFRC522: set it up, check that it still is, and exchange one frame with a tag."""

from dataclasses import dataclass
from typing import Protocol

from firmware.clock import Clock
from firmware.iso14443 import POWER_UP_S
from props.errors import PfahlerError

GAINS_DB = {18: 0x00, 23: 0x10, 33: 0x40, 38: 0x50, 43: 0x60, 48: 0x70}
NO_CHIP = (0x00, 0xFF)

COMMAND = 0x01
COM_IRQ = 0x04
ERROR = 0x06
FIFO_DATA = 0x09
FIFO_LEVEL = 0x0A
BIT_FRAMING = 0x0D
COLL = 0x0E
TX_CONTROL = 0x14
TX_ASK = 0x15
RF_CONFIG = 0x26
T_MODE = 0x2A
T_PRESCALER = 0x2B
T_RELOAD_LOW = 0x2D
VERSION = 0x37

IDLE, TRANSCEIVE, SOFT_RESET = 0x00, 0x0C, 0x0F
POWERED_DOWN = 0x10
# (2 * 169 + 1) * 40 / 13.56 MHz is 1 ms. A tag answers in a tenth of that.
TIMER_PRESCALER, TIMER_RELOAD = 169, 39
TIMER_STARTS_ITSELF = 0x80
FORCE_ASK = 0x40
ANTENNA_OFF, ANTENNA_ON = 0x80, 0x83
START_SEND = FLUSH = 0x80
IRQ_ALL, IRQ_RECEIVED, IRQ_TIMER = 0x7F, 0x20, 0x01
ERROR_COLLISION, ERROR_GARBLED = 0x08, 0x13
COLLISION_UNPLACED = 0x20
LONGEST_ANSWER = 5

LOOK_EVERY_S = 0.0002
MOST_LOOKS = 50
# The standard resets a tag after 5 ms with no field.
FIELD_OFF_S = 0.006


class Registers(Protocol):
    def read(self, address: int) -> int: ...

    def write(self, address: int, value: int) -> None: ...


class ChipError(PfahlerError):
    """The chip is missing, or no longer as it was set up."""


@dataclass(frozen=True)
class Answer:
    data: bytes
    collided: bool = False
    # The first bit on which two tags differ, counted from 1, if the chip could tell.
    collision_at: int | None = None


class Chip:
    """One reader chip. To start it, call `reset`, wait until `is_awake`, and call `set_up`."""

    def __init__(self, registers: Registers, gain_db: int, clock: Clock) -> None:
        self.version = 0
        self._read, self._write = registers.read, registers.write
        self._clock = clock
        # Each register, its value, and the bits of it that must read back.
        self._settings = (
            (T_PRESCALER, TIMER_PRESCALER, 0xFF),
            (T_MODE, TIMER_STARTS_ITSELF, 0x8F),
            (T_RELOAD_LOW, TIMER_RELOAD, 0xFF),
            (TX_ASK, FORCE_ASK, FORCE_ASK),
            (RF_CONFIG, GAINS_DB[gain_db], 0x70),
            (TX_CONTROL, ANTENNA_ON, 0x03),
        )

    def reset(self) -> None:
        self.version = self._read(VERSION)
        if self.version in NO_CHIP:
            raise ChipError(f"SPI reads all {self.version:02X}")
        self._write(COMMAND, SOFT_RESET)

    def is_awake(self) -> bool:
        """Return False while the oscillator is starting, when the chip drops what is written to it."""
        return not self._read(COMMAND) & POWERED_DOWN

    def set_up(self) -> None:
        for address, value, _ in self._settings:
            self._write(address, value)
        self._write(COLL, 0)
        self._clock.sleep(POWER_UP_S)
        self.check()

    def check(self) -> None:
        """Raise ChipError unless every setting holds. After a brown-out the version alone reads as ever."""
        if (version := self._read(VERSION)) != self.version:
            raise ChipError(f"its version reads {version:02X}, and was {self.version:02X}")
        for address, value, bits in self._settings:
            if (self._read(address) ^ value) & bits:
                raise ChipError("it does not keep its settings")

    def reset_tags(self) -> None:
        self._write(TX_CONTROL, ANTENNA_OFF)
        self._clock.sleep(FIELD_OFF_S)
        self._write(TX_CONTROL, ANTENNA_ON)
        self._clock.sleep(POWER_UP_S)

    def exchange(self, frame: bytes, last_bits: int = 0, align: int = 0) -> Answer | None:
        """Send a frame whose last byte has `last_bits` bits (0: all). None is silence, or noise."""
        self._write(COMMAND, IDLE)
        self._write(COM_IRQ, IRQ_ALL)
        self._write(FIFO_LEVEL, FLUSH)
        for byte in frame:
            self._write(FIFO_DATA, byte)
        self._write(COMMAND, TRANSCEIVE)
        self._write(BIT_FRAMING, START_SEND | align << 4 | last_bits)
        return self._answer() if self._await_answer() else None

    def _await_answer(self) -> bool:
        for _ in range(MOST_LOOKS):
            self._clock.sleep(LOOK_EVERY_S)
            irq = self._read(COM_IRQ)
            if irq == 0xFF:
                raise ChipError("SPI reads all FF")
            if irq & (IRQ_RECEIVED | IRQ_TIMER):
                return bool(irq & IRQ_RECEIVED)
        raise ChipError("it never ends a transmission")

    def _answer(self) -> Answer | None:
        errors = self._read(ERROR)
        length = self._read(FIFO_LEVEL)
        # A collision spoils the parity too.
        collided = bool(errors & ERROR_COLLISION)
        if length > LONGEST_ANSWER or (errors & ERROR_GARBLED and not collided):
            return None
        data = bytes(self._read(FIFO_DATA) for _ in range(length))
        if not collided:
            return Answer(data)
        place = self._read(COLL)
        return Answer(data, True, None if place & COLLISION_UNPLACED else (place & 0x1F) or 32)
