"""Taps through the chip model, the firmware and Mosquitto, while the heap is watched.

Run it as `python -m tests.firmware.micro.soak [TAPS]`.
"""

import sys
import tempfile
import time
from pathlib import Path

from firmware.senses import Tap
from tests.firmware.micro.board import RunningBoard
from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub
from tests.parts import until

WARM_UP = 100
# What is in flight at the moment of a heartbeat. A leak of one 32-byte block a tap is past it in 64 taps.
NOISE = 2048


def soak(folder, taps):
    """The bytes of heap in use after a warm-up, and after that many more taps."""
    with (
        Mosquitto() as broker,
        PlayedHub(broker.address) as hub,
        RunningBoard(folder, broker.port, readers=1, button=False, door_switch=False) as board,
    ):

        def heap_after(first, last):
            for number in range(first, last):
                board.do(Tap(f"A{number:07X}"))
            until(lambda: hub.reports and hub.reports[-1]["seq"] == last, "the last tap", 120)
            seen = len(hub.statuses)
            return until(lambda: [each for each in hub.statuses[seen:] if not each["outbox"]])[0]["heap_used"]

        board.prints("light locked")
        heaps = heap_after(0, WARM_UP), heap_after(WARM_UP, WARM_UP + taps)
        assert len({status["boot"] for status in hub.statuses}) == 1, "the board restarted"
    uids = {report["seq"]: report["uid"] for report in hub.reports}
    assert list(uids.values()) == [f"A{number:07X}" for number in range(WARM_UP + taps)]
    assert heaps[1] - heaps[0] <= NOISE, f"the heap grew from {heaps[0]:,} to {heaps[1]:,} bytes"
    return heaps


if __name__ == "__main__":
    count, began = int(sys.argv[1]) if sys.argv[1:] else 100_000, time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        before, after = soak(Path(scratch), count)
    print(f"{count:,} taps, {time.monotonic() - began:.0f} s. Heap: {before:,} bytes, then {after:,}.")
