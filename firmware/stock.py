"""The `mfrc522` library, imported with no RPi.GPIO.

That module fails on a Pi 5 and off a Pi, and the library wants it only for the reset pin, which
gpiozero drives here. The stand-in is taken away again, so that nothing else mistakes it for real.
"""

import sys
from types import ModuleType

from firmware.registers import Spi

__all__ = ["MFRC522", "LibraryRegisters"]

_inert = {name: ModuleType(name) for name in ("RPi", "RPi.GPIO") if name not in sys.modules}
sys.modules.update(_inert)
try:
    from mfrc522 import MFRC522
finally:
    for _name in _inert:
        del sys.modules[_name]


class LibraryRegisters(MFRC522):  # type: ignore[misc]
    """The library's access to the registers, and no more of it.

    Its set-up does not wait for the chip to wake. Its exchange overlooks the chip's timer, and so spins
    2,000 times on an empty field, and it throws away what came before a collision.
    """

    def __init__(self, spi: Spi) -> None:
        # The library's constructor is left out: it opens a bus of its own and claims a pin.
        self.spi = spi

    def read(self, address: int) -> int:
        return int(self.Read_MFRC522(address))

    def write(self, address: int, value: int) -> None:
        self.Write_MFRC522(address, value)
