"""Lets many threads share one write to the disk, with no thread of its own."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Job = TypeVar("Job")

GATHERING_STEPS = 10


class WriteQueue(Generic[Job]):
    """Jobs wait while a write is under way. Then one of their threads runs all of them as one batch.

    Patient jobs that had to wait also wait for those that are still arriving, so that a rush on a slow disk
    takes few writes. An urgent job ends that at once, and its thread is woken before theirs.
    """

    def __init__(
        self, run: Callable[[list[Job]], None], seconds: Callable[[], float] = time.monotonic
    ) -> None:
        self._run = run
        self._seconds = seconds
        self._lock = threading.Lock()
        self._urgent, self._patient, self._gathering = (threading.Condition(self._lock) for _ in range(3))
        self._waiting: list[Job] = []
        self._has_urgent = self._has_sleepers = False
        self._batches_taken = self._batches_done = 0
        self._writer: int | None = None
        self._last_write_s = 0.0

    def put(self, job: Job, patient: bool = False) -> None:
        """Return once the job has been run, on this thread or on another."""
        with self._lock:
            own_batch, has_to_wait = self._batches_taken + 1, self._writer is not None
            if has_to_wait:
                self._refuse_the_writer()
            self._waiting.append(job)
            self._has_urgent |= not patient
            if has_to_wait and not patient:
                self._gathering.notify()
            while self._batches_done < own_batch and self._writer is not None:
                self._sleep(self._patient if patient else self._urgent)
            if self._batches_done >= own_batch:
                return
            self._writer = threading.get_ident()
            if has_to_wait:
                self._gather()
            batch, self._waiting, self._has_urgent = self._waiting, [], False
            self._batches_taken = own_batch
        began = self._seconds()
        try:
            self._run(batch)
        finally:
            self._last_write_s = self._seconds() - began
            self._hand_over()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Wait for the write that is under way, and let no other begin within the block."""
        with self._lock:
            self._refuse_the_writer()
            while self._writer is not None:
                self._sleep(self._patient)
            self._writer = threading.get_ident()
        try:
            yield
        finally:
            self._hand_over()

    def _sleep(self, until_woken: threading.Condition) -> None:
        self._has_sleepers = True
        until_woken.wait()

    def _gather(self) -> None:
        """Wait while patient jobs keep coming, but no longer than the last write took."""
        for _ in range(GATHERING_STEPS):
            count = len(self._waiting)
            if not self._has_urgent:
                self._gathering.wait(self._last_write_s / GATHERING_STEPS)
            if len(self._waiting) == count:
                return

    def _hand_over(self) -> None:
        with self._lock:
            self._batches_done, self._writer = self._batches_taken, None
            if self._has_sleepers:
                self._has_sleepers = False
                self._urgent.notify_all()
                self._patient.notify_all()

    def _refuse_the_writer(self) -> None:
        if self._writer == threading.get_ident():
            raise RuntimeError("A transaction or a listener cannot call the referee to write.")
