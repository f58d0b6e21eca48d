"""The mfrc522 library exactly as it is published, on a chip model."""

import sys
from types import SimpleNamespace
from unittest import mock

from firmware.iso14443 import POWER_UP_S
from firmware.stock import MFRC522


def stock_reader(chip, clock):
    """The library's SimpleMFRC522. Only its bus and its reset pin are stand-ins."""
    bus = SimpleNamespace(SpiDev=lambda: chip)
    with mock.patch.multiple(sys.modules[MFRC522.__module__], spidev=bus, GPIO=mock.Mock()):
        reader = sys.modules["mfrc522"].SimpleMFRC522()
    reader.READER.logger.handlers.clear()
    clock.sleep(POWER_UP_S)
    return reader
