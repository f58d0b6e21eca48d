"""Work that a hub does again and again, each kind on a thread of its own."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("pfahler")


@contextmanager
def repeating(name: str, work: Callable[[], object], pause_s: float) -> Iterator[None]:
    stopping = threading.Event()

    def run() -> None:
        while not stopping.is_set():
            try:
                work()
            except Exception:
                log.exception("The hub's %s met a fault, and go on.", name)
            stopping.wait(pause_s)

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
