"""A board's `main.py`: starts the watchdog, and then the version of the program that is due.

Updates never replace this file. Whatever ends the program restarts the board, and that is what brings
the old version back after a new one has failed.
"""

import io
import sys
from typing import Any

from firmware.files import exists, write_whole
from firmware.micro.port import gc, machine, time
from firmware.slots import FOLDER, choose

# The most that a Pico's watchdog takes is 8,388 ms.
WATCHDOG_MS = 8000
LAST_ERROR = "error.txt"


def start(feed: Any) -> None:
    if sys.platform == "esp32":
        # Its heap grows into the memory that the radio needs, so the radio takes its share first.
        network: Any = __import__("network")
        network.WLAN(network.STA_IF).active(True)
    version = choose(FOLDER)
    # The files share one namespace. Compiling one takes several times its size, so they go one at a time.
    scope: dict[str, Any] = {}
    with open(f"{FOLDER}/{version}/run.txt") as file:
        for name in file:
            execfile(f"{FOLDER}/{version}/{name.strip()}", scope)  # type: ignore[name-defined]  # noqa: F821
            gc.collect()
            feed()
    scope["run"](version, feed)


def keep(error: Exception) -> None:
    """Print an error, and leave it in flash for whoever plugs the board in later."""
    text = io.StringIO()
    sys.print_exception(error, text)  # type: ignore[attr-defined]
    print(text.getvalue(), file=sys.stderr)
    if exists(LAST_ERROR):
        with open(LAST_ERROR) as file:
            if file.read() == text.getvalue():
                return
    write_whole(LAST_ERROR, text.getvalue().encode())


def main() -> Any:
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    try:
        try:
            start(watchdog.feed)
        except Exception as error:
            keep(error)
            time.sleep(1)
    except KeyboardInterrupt:
        # Someone is at the USB port. A watchdog cannot be stopped, so a timer feeds it from here on.
        timer = machine.Timer(0 if sys.platform == "esp32" else -1)
        timer.init(period=WATCHDOG_MS // 4, callback=lambda _: watchdog.feed())
        return timer
    return machine.reset()


feeder = main()
