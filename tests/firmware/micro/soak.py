"""Taps through the firmware and Mosquitto, while the heap is watched.

Run it as `python -m tests.firmware.micro.soak [TAPS] [--chip-model]`.
"""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import click

from firmware.senses import Tap
from nodes.micro import start_interpreter
from tests.firmware.micro.board import RunningBoard
from tests.firmware.micro.interpreter import need_micropython
from tests.mosquitto import Mosquitto
from tests.nodes.played_hub import PlayedHub
from tests.parts import until

WARM_UP = 100
# What is in flight at the moment of a heartbeat. A leak of one 32-byte block a tap is past it in 64 taps.
NOISE = 2048
BARE = {"readers": 1, "button": False, "door_switch": False}


@contextmanager
def on_chip_model(folder, port):
    """A running board. Yields what makes the taps with the numbers in a range."""
    with RunningBoard(folder, port, **BARE) as board:
        yield lambda numbers: [board.do(Tap(uid(number))) for number in numbers]


@contextmanager
def on_quick_bench(folder, port):
    """The same, with quick_bench.py in place of the chip model."""
    flash = RunningBoard(folder, port, **BARE).flash
    (flash / "bench.py").write_text(Path(__file__).with_name("quick_bench.py").read_text())
    (flash / "wanted").touch()
    start = ["-c", "execfile('bench.py', {}); execfile('main.py')"]
    line, process = start_interpreter(need_micropython(), flash, start, stdout=subprocess.DEVNULL)
    with line, process:
        try:
            yield lambda numbers: (flash / "wanted").write_text(str(numbers.stop))
        finally:
            process.kill()


def uid(number):
    return f"A{number:07X}"


def soak(folder, taps, running=on_quick_bench):
    """The bytes of heap in use after a warm-up, and after that many more taps."""
    with Mosquitto() as broker, PlayedHub(broker.address) as hub, running(folder, broker.port) as tap:

        def heap_after(first, last):
            tap(range(first, last))
            for seq in (*range(first + 100, last, 100), last):
                until(lambda seq=seq: hub.reports and hub.reports[-1]["seq"] >= seq, f"tap {seq}")
            seen = len(hub.statuses)
            return until(lambda: [each for each in hub.statuses[seen:] if not each["outbox"]])[0]["heap_used"]

        until(lambda: hub.statuses)
        heaps = heap_after(0, WARM_UP), heap_after(WARM_UP, WARM_UP + taps)
        assert len({status["boot"] for status in hub.statuses}) == 1, "the board restarted"
    uids = {report["seq"]: report["uid"] for report in hub.reports}
    assert list(uids.values()) == [uid(number) for number in range(WARM_UP + taps)]
    assert heaps[1] - heaps[0] <= NOISE, f"the heap grew from {heaps[0]:,} to {heaps[1]:,} bytes"
    return heaps


@click.command()
@click.argument("taps", default=100_000)
@click.option("--chip-model", is_flag=True, help="Read each tag from the whole chip model, which is slow.")
def main(taps, chip_model):
    with tempfile.TemporaryDirectory() as scratch:
        before, after = soak(Path(scratch), taps, on_chip_model if chip_model else on_quick_bench)
    print(f"{taps:,} taps, {sum(os.times()[:4]):.0f} s of one core. Heap: {before:,} bytes, then {after:,}.")


if __name__ == "__main__":
    main()
