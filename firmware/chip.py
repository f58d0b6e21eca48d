"""The MFRC522, through its library: set it up, see that it still is, and exchange one frame with a tag."""

from dataclasses import dataclass
from typing import Protocol

from firmware.clock import Clock
from firmware.iso14443 import POWER_UP_S
from firmware.stock import MFRC522
from firmware.wiring import GAINS_DB

NO_CHIP = (0x00, 0xFF)

# (2 * 169 + 1) * 40 / 13.56 MHz is 1 ms. A tag answers in a tenth of that.
TIMER_PRESCALER, TIMER_RELOAD = 169, 39
TIMER_STARTS_ITSELF = 0x80
ANTENNA_ON = 0x03
START_SEND = FLUSH = 0x80
IRQ_ALL, IRQ_RECEIVED, IRQ_TIMER = 0x7F, 0x20, 0x01
ERROR_COLLISION, ERROR_GARBLED = 0x08, 0x13
COLLISION_UNPLACED = 0x20
LONGEST_ANSWER = 5

LOOK_EVERY_S = 0.0004
MOST_LOOKS = 25
# The standard resets a tag after 5 ms with no field.
FIELD_OFF_S = 0.006


class Spi(Protocol):
    def xfer2(self, data: list[int], /) -> list[int]: ...


class ChipError(Exception):
    """The chip is missing, or no longer as it was set up."""


@dataclass(frozen=True)
class Answer:
    data: bytes
    collided: bool = False
    # The first bit on which two tags differ, counted from 1, if the chip could tell.
    collision_at: int | None = None


class Chip(MFRC522):  # type: ignore[misc]
    def __init__(self, spi: Spi, gain_db: int, clock: Clock) -> None:
        # The library's constructor is left out: it opens a bus of its own and claims a pin.
        self.spi = spi
        self.version = 0
        self._gain = GAINS_DB[gain_db]
        self._clock = clock

    def set_up(self) -> None:
        self.version = self.Read_MFRC522(self.VersionReg)
        if self.version in NO_CHIP:
            raise ChipError(f"SPI reads all {self.version:02X}")
        self.MFRC522_Init()
        self.Write_MFRC522(self.TModeReg, TIMER_STARTS_ITSELF)
        self.Write_MFRC522(self.TPrescalerReg, TIMER_PRESCALER)
        self.Write_MFRC522(self.TReloadRegL, TIMER_RELOAD)
        self.Write_MFRC522(self.RFCfgReg, self._gain)
        self.Write_MFRC522(self.CollReg, 0)
        # A slow chip is still in its reset while the library writes its settings.
        self._clock.sleep(POWER_UP_S)
        self.check()

    def check(self) -> None:
        """After a brown-out the version reads as ever, and only the settings tell."""
        if (version := self.Read_MFRC522(self.VersionReg)) != self.version:
            raise ChipError(f"its version reads {version:02X}, and was {self.version:02X}")
        antenna = self.Read_MFRC522(self.TxControlReg) & ANTENNA_ON
        if antenna != ANTENNA_ON or self.Read_MFRC522(self.TPrescalerReg) != TIMER_PRESCALER:
            raise ChipError("it does not keep its settings")

    def reset_tags(self) -> None:
        self.AntennaOff()
        self._clock.sleep(FIELD_OFF_S)
        self.AntennaOn()
        self._clock.sleep(POWER_UP_S)

    def exchange(self, frame: bytes, last_bits: int = 0, align: int = 0) -> Answer | None:
        """Send a frame whose last byte has `last_bits` bits (0: all). None is silence, or noise.

        This stands in for the library's MFRC522_ToCard, which overlooks the timer and so spins 2,000
        times on an empty field, and which throws away what came before a collision.
        """
        self.Write_MFRC522(self.CommandReg, self.PCD_IDLE)
        self.Write_MFRC522(self.CommIrqReg, IRQ_ALL)
        self.Write_MFRC522(self.FIFOLevelReg, FLUSH)
        for byte in frame:
            self.Write_MFRC522(self.FIFODataReg, byte)
        self.Write_MFRC522(self.CommandReg, self.PCD_TRANSCEIVE)
        self.Write_MFRC522(self.BitFramingReg, START_SEND | align << 4 | last_bits)
        return self._answer() if self._await_answer() else None

    def _await_answer(self) -> bool:
        for _ in range(MOST_LOOKS):
            self._clock.sleep(LOOK_EVERY_S)
            irq = self.Read_MFRC522(self.CommIrqReg)
            if irq == 0xFF:
                raise ChipError("SPI reads all FF")
            if irq & (IRQ_RECEIVED | IRQ_TIMER):
                return bool(irq & IRQ_RECEIVED)
        raise ChipError("it never ends a transmission")

    def _answer(self) -> Answer | None:
        errors = self.Read_MFRC522(self.ErrorReg)
        length = self.Read_MFRC522(self.FIFOLevelReg)
        # A collision spoils the parity too.
        collided = bool(errors & ERROR_COLLISION)
        if length > LONGEST_ANSWER or (errors & ERROR_GARBLED and not collided):
            return None
        data = bytes(self.Read_MFRC522(self.FIFODataReg) for _ in range(length))
        if not collided:
            return Answer(data)
        place = self.Read_MFRC522(self.CollReg)
        return Answer(data, True, None if place & COLLISION_UNPLACED else (place & 0x1F) or 32)
