"""Who shares a write with whom, on a disk so slow that a rush has time to arrive."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from hub.referee.write_queue import WriteQueue
from tests.parts import until

WRITE_S = 3000


@pytest.fixture
def threads():
    with ThreadPoolExecutor(5) as pool:
        yield pool


def test_a_rush_waits_for_its_stragglers_until_something_urgent_comes(threads):
    batches, synced = [], threading.Event()
    queue = WriteQueue(lambda jobs: batches.append(jobs) or synced.wait(60), count(0, WRITE_S).__next__)
    first = threads.submit(queue.put, "first", patient=True)
    until(lambda: batches, "the first write")
    threads.submit(queue.put, "second", patient=True)
    until(lambda: queue._waiting, "the second press")
    synced.set()
    first.result(60)
    until(lambda: queue._writer, "the second press to take over")
    threads.submit(queue.put, "straggler", patient=True)
    until(lambda: len(queue._waiting) == 2, "the straggler")
    threads.submit(queue.put, "help").result(60)
    assert batches == [["first"], ["second", "straggler", "help"]]


def test_a_lone_press_waits_for_nobody(threads):
    batches = []
    queue = WriteQueue(batches.append, count(0, WRITE_S).__next__)
    for press in ("one", "two"):
        threads.submit(queue.put, press, patient=True).result(60)
    assert batches == [["one"], ["two"]]
