"""The `mfrc522` library, imported with no RPi.GPIO.

That module fails on a Pi 5 and off a Pi, and the library wants it only for the reset pin, which
gpiozero drives here. The stand-in is taken away again, so that nothing else mistakes it for real.
"""

import sys
from types import ModuleType

__all__ = ["MFRC522"]

_inert = {name: ModuleType(name) for name in ("RPi", "RPi.GPIO") if name not in sys.modules}
sys.modules.update(_inert)
try:
    from mfrc522 import MFRC522
finally:
    for _name in _inert:
        del sys.modules[_name]
