"""The node program on real hardware: a thread polls the board, and systemd hears while both loops live."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from firmware import pi
from firmware.board import Board
from firmware.wiring import Wiring
from nodes.program import Program
from props.watchdog import Watchdog

HUNG_AFTER_S = 3.0


@contextmanager
def open_pi(wiring: Wiring) -> Iterator[Board]:
    with ExitStack() as stack:
        buses = {side: stack.enter_context(pi.open_spi(side)) for side in wiring.sides}
        pins = stack.enter_context(pi.open_pins())
        from firmware.gpio import open_board

        yield stack.enter_context(open_board(wiring, pins, buses, time))


def run_wired(program: Program, board: Board, watchdog: Watchdog) -> None:
    """Run until the program is stopped. If polling breaks, so does this, and systemd starts afresh."""
    done = threading.Event()
    polled_at = time.monotonic()
    broke: list[Exception] = []

    def keep_polling() -> None:
        nonlocal polled_at
        try:
            while not done.is_set():
                for sensed in board.poll(program.is_swept):
                    program.sense(sensed)
                polled_at = time.monotonic()
        except Exception as error:
            broke.append(error)
            program.stop()

    def beat() -> None:
        if time.monotonic() - polled_at < HUNG_AFTER_S:
            watchdog.beat()

    poller = threading.Thread(target=keep_polling, name="board", daemon=True)
    poller.start()
    try:
        program.run(each_turn=beat)
    finally:
        done.set()
        poller.join(HUNG_AFTER_S)
    if broke:
        raise broke[0]
