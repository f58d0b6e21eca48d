"""The watchdog is fed only while both of a node's loops are alive."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from nodes.display import Display
from nodes.program import Program
from nodes.route import Route
from nodes.wired import run_wired
from props.broker import BrokerAddress
from props.protocol import Topics
from props.watchdog import Watchdog
from tests.firmware.rig import Rig
from tests.parts import free_port, until


@pytest.fixture
def wired(tmp_path):
    route = Route("door-101", Topics(), BrokerAddress("127.0.0.1", free_port()))
    with Rig(clock=time) as rig, ThreadPoolExecutor() as threads:
        rig.display, rig.watchdog = mock.Mock(wraps=Display(rig.board.beacon)), mock.Mock(Watchdog)
        program = Program(route, tmp_path, rig.display)
        rig.running = threads.submit(run_wired, program, rig.board, rig.watchdog)
        try:
            until(lambda: rig.watchdog.beat.called)
            yield rig
        finally:
            program.stop()


def test_a_bus_that_hangs_starves_the_watchdog(wired, monkeypatch):
    def turns(count):
        before = wired.display.draw.call_count
        until(lambda: wired.display.draw.call_count >= before + count)

    monkeypatch.setattr("nodes.wired.HUNG_AFTER_S", 0.05)
    hung, freed = threading.Event(), threading.Event()
    wired.chip.xfer2 = lambda data: (hung.set(), freed.wait(30), [0, 0])[-1]
    assert hung.wait(30)
    turns(6)
    beats = wired.watchdog.beat.call_count
    turns(3)
    assert wired.watchdog.beat.call_count == beats
    freed.set()
    until(lambda: wired.watchdog.beat.call_count > beats)


def test_an_error_in_polling_ends_the_program(wired):
    wired.chip.xfer2 = mock.Mock(side_effect=RuntimeError("the driver broke"))
    with pytest.raises(RuntimeError, match="the driver broke"):
        wired.running.result(30)
