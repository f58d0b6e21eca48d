"""The MFRC522's registers over SPI, where the `mfrc522` library is not to be had."""

from typing import Protocol


class Spi(Protocol):
    def xfer2(self, data: list[int]) -> list[int]: ...


class SpiRegisters:
    def __init__(self, spi: Spi) -> None:
        self._spi = spi

    def read(self, address: int) -> int:
        return self._spi.xfer2([0x80 | address << 1, 0])[1]

    def write(self, address: int, value: int) -> None:
        self._spi.xfer2([address << 1, value])
