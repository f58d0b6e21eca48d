"""Lets many threads share one write to the disk, with no thread of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Job = TypeVar("Job")


class WriteQueue(Generic[Job]):
    """Jobs wait while a write is under way. Then one of their threads runs all of them as one batch."""

    def __init__(self, run: Callable[[list[Job]], None]) -> None:
        self._run = run
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._batches_taken = self._batches_done = 0
        self._writer: int | None = None

    def put(self, job: Job) -> None:
        """Return once the job has been run, on this thread or on another."""
        with self._changed:
            self._refuse_the_writer()
            self._waiting.append(job)
            own_batch = self._batches_taken + 1
            while self._batches_done < own_batch and self._writer is not None:
                self._changed.wait()
            if self._batches_done >= own_batch:
                return
            batch, self._waiting = self._waiting, []
            self._batches_taken, self._writer = own_batch, threading.get_ident()
        try:
            self._run(batch)
        finally:
            self._hand_over()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Wait for the write that is under way, and let no other begin within the block."""
        with self._changed:
            self._refuse_the_writer()
            while self._writer is not None:
                self._changed.wait()
            self._writer = threading.get_ident()
        try:
            yield
        finally:
            self._hand_over()

    def _hand_over(self) -> None:
        with self._changed:
            self._batches_done, self._writer = self._batches_taken, None
            self._changed.notify_all()

    def _refuse_the_writer(self) -> None:
        if self._writer == threading.get_ident():
            raise RuntimeError("A transaction or a listener cannot call the referee to write.")
