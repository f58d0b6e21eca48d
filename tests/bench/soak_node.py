"""A node that reports without end: python -m tests.bench.soak_node PORT DATA REPORTS.

It has the real drivers loaded, over the chip model and mock pins, and prints its memory as it goes.
"""

import sys
import threading
import time
from pathlib import Path

import nodes.cli  # noqa: F401 (All that the real command loads counts.)
from firmware.senses import Tap
from nodes.display import Display
from nodes.program import Program
from nodes.route import Route
from props.broker import BrokerAddress
from props.protocol import Topics
from tests.firmware.rig import Rig

AHEAD = 100


def main(port, data, reports):
    with Rig() as rig:
        route = Route("door-101", Topics("bare"), BrokerAddress("127.0.0.1", int(port)))
        program = Program(route, Path(data), Display(rig.board.beacon))
        threading.Thread(target=program.run, daemon=True).start()
        for number in range(1, int(reports) + 1):
            program.sense(Tap(f"{number:08X}", "near"))
            if number % AHEAD == 0:
                list(rig.board.poll())
                # A mock pin remembers each state that it had, which no real pin does.
                for pin in rig.pins.pins.values():
                    pin.clear_states()
                while program.waiting > AHEAD:
                    time.sleep(0.005)
            if number % (int(reports) // 10) == 0:
                print(int(Path("/proc/self/statm").read_text().split()[1]) * 4096, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
