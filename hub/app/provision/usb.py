"""A MicroPython board on a serial port, spoken to through mpremote."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from props.errors import PfahlerError

OLDEST = (1, 28)
PATIENCE_S = 10
# The wiring check waits 15 s for a tag or a switch.
CHECK_PATIENCE_S = 40
# Opening the port resets an ESP32, which then misses the first Ctrl-C.
GREETINGS = 4
BLOCK = 1024
GET_IMAGE = (
    "Download MicroPython from micropython.org/download (RPI_PICO_W, RPI_PICO2_W or ESP32_GENERIC), "
    "and set the board up with that image."
)

REMOVE = """
import os
def remove(path):
    try:
        is_folder = os.stat(path)[0] & 0x4000
    except OSError:
        return
    for name in os.listdir(path) if is_folder else ():
        remove(path + '/' + name)
    (os.rmdir if is_folder else os.remove)(path)
"""
CHECKSUM = """
import hashlib
def checksum(path):
    digest = hashlib.sha256()
    with open(path, 'rb') as file:
        while block := file.read(512):
            digest.update(block)
    return digest.digest().hex()
"""
CHECK = """
import gc
scope = {}
for name in open(folder + '/check.txt').read().split():
    gc.collect()
    execfile(folder + '/' + name, scope)
scope['check']()
"""


class UsbBoard:
    """A board whose program has been stopped. Get one from `connected`."""

    def __init__(self, transport: Any) -> None:
        self._transport = transport

    def kind(self) -> str:
        """Return `pico-w` or `esp32`. Raises PfahlerError for another board, or too old a MicroPython."""
        self._transport.exec("import sys, machine")
        version, model = self._transport.eval(
            "(sys.implementation.version[:2], getattr(machine, 'MODEL', sys.implementation._machine))"
        )
        if version < OLDEST:
            raise PfahlerError(f"This board's MicroPython is {version[0]}.{version[1]}, too old. {GET_IMAGE}")
        if re.search(r"Pico (2 )?W\b", model):
            return "pico-w"
        if model.endswith("with ESP32"):
            return "esp32"
        raise PfahlerError(
            f"This is a {model}. A node needs a Pico W, a Pico 2 W or a plain ESP32. If it is one of those, "
            f"it has the wrong MicroPython. {GET_IMAGE}"
        )

    def node_id(self) -> str | None:
        """Return the node that it has been set up as, if any."""
        self._transport.exec(
            "import json\ntry:\n was = json.load(open('node.json'))['id']\nexcept Exception:\n was = None"
        )
        found = self._transport.eval("was")
        return found if isinstance(found, str) else None

    def remove(self, *paths: str) -> None:
        self._transport.exec(REMOVE + "".join(f"remove({path!r})\n" for path in paths))

    def write(self, path: str, content: bytes, sha256: str) -> None:
        """Write a file and its folders. It takes its name only once it has been read back."""
        parts = path.split("/")
        for folder in ("/".join(parts[:depth]) for depth in range(1, len(parts))):
            self._transport.exec(f"import os\ntry:\n os.mkdir({folder!r})\nexcept OSError:\n pass")
        self._transport.fs_writefile("incoming", content, chunk_size=BLOCK)
        self._transport.exec(CHECKSUM)
        if self._transport.eval("checksum('incoming')") != sha256:
            raise PfahlerError(f"{path} was damaged on its way to the board. Try another cable.")
        self._transport.exec(f"import os\nos.rename('incoming', {path!r})")

    def check(self, folder: str, say: Callable[[str], None], ask: Callable[[str], bool]) -> int:
        """Run the wiring check of the program in a folder, and return how many faults it found."""
        line, faults = bytearray(), []

        def take(byte: bytes) -> None:
            line.extend(byte)
            if byte == b"\n":
                text = line.decode(errors="replace").rstrip()
                line.clear()
                if text.startswith("?"):
                    self._transport.serial.write(b"y" if ask(text[1:]) else b"n")
                elif text.startswith("faults "):
                    faults.append(int(text.split()[1]))
                elif text.startswith(("ok ", "FAULT ", " ")):
                    say(text)

        _, error = self._transport.exec_raw(f"folder = {folder!r}{CHECK}", CHECK_PATIENCE_S, take)
        if error or not faults:
            raise PfahlerError(f"The wiring check broke off: {error.decode(errors='replace').strip()}")
        return faults[0]

    def restart(self) -> None:
        # The port goes away as the board resets.
        with suppress(OSError):
            self._transport.exec_raw_no_follow("import time, machine\ntime.sleep_ms(200)\nmachine.reset()")


@contextmanager
def connected(port: str) -> Iterator[UsbBoard]:
    """Open a board's port and stop its program. Raises PfahlerError, also if the port fails later."""
    from mpremote.transport import TransportError
    from mpremote.transport_serial import SerialTransport

    try:
        transport = SerialTransport(port)
    except (TransportError, OSError, ValueError):
        raise PfahlerError(
            f"{port} cannot be opened. Plug the board in with a cable that carries data, and close any "
            "other program that uses it. On Linux, you must be in the group `dialout`."
        ) from None
    try:
        transport.serial.timeout = 1
        _greet(transport, port)
        yield UsbBoard(transport)
    except (TransportError, OSError) as error:
        raise PfahlerError(
            f"The board stopped answering ({error}). Plug it in again, and start over."
        ) from None
    finally:
        transport.serial.close()


def _greet(transport: Any, port: str) -> None:
    from mpremote.transport import TransportError

    for _ in range(GREETINGS):
        with suppress(TransportError):
            # A soft reset would stop the timer that feeds a node's watchdog.
            transport.enter_raw_repl(soft_reset=False, timeout_overall=PATIENCE_S / GREETINGS)
            return
    raise PfahlerError(f"No MicroPython answers on {port}. {GET_IMAGE}")
