"""The node program with no hardware: lines of text in, and the names of signals out."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from firmware.inventory import MOST_TAGS
from firmware.senses import NEAR, SIDES, Contact, Holding, Press, Sensed, Tap
from nodes.outbox import MOST_WAITING
from nodes.program import Program
from props import uid
from props.errors import InvalidInputError
from props.watchdog import Watchdog

log = logging.getLogger(__name__)

LONGEST_LINE = 1000
MOVES = ("put", "take")
WORDS: dict[str, Sensed] = {"press": Press(), "open": Contact(open=True), "close": Contact(open=False)}


def print_signal(kind: str, name: str) -> None:
    # Whoever read this may have gone. The taps still count.
    with suppress(OSError):
        os.write(sys.stdout.fileno(), f"{kind} {name}\n".encode())


def run_virtual(program: Program, watchdog: Watchdog) -> None:
    program.sense(Holding())
    threading.Thread(target=_feed, args=(program,), name="stdin", daemon=True).start()
    program.run(each_turn=watchdog.beat)


def _feed(program: Program) -> None:
    for sensed in typed_in():
        # A pipe can tap faster than any hub answers. It waits here, so that the outbox never refuses.
        while program.waiting >= MOST_WAITING // 2:
            time.sleep(0.01)
        program.sense(sensed)


def typed_in(taps_what_is_put: bool = True) -> Iterator[Sensed]:
    """Yield what the lines of standard input stand for. One that cannot be read is logged, and left out."""
    if sys.stdin is None:
        return
    # A file of its own: Python cannot exit while another thread waits inside sys.stdin.
    lines = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    held: set[str] = set()
    for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), b""), 1):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
            rest = lines.readline(LONGEST_LINE)
        try:
            if words := line.decode("utf-8-sig", "replace").split():
                yield from (
                    _moved(words, held, taps_what_is_put) if words[0].lower() in MOVES else [_sensed(words)]
                )
        except InvalidInputError as fault:
            log.error("line %d: %s", number, fault)


def _moved(words: list[str], held: set[str], taps: bool) -> Iterator[Sensed]:
    tag, is_put = uid.parse(" ".join(words[1:])), words[0].lower() == "put"
    if is_put == (tag in held):
        return
    if is_put and len(held) == MOST_TAGS:
        raise InvalidInputError(f"A reader tells {MOST_TAGS} tags apart at most. Take one off first.")
    held ^= {tag}
    if is_put and taps:
        yield Tap(tag)
    yield Holding(tuple(sorted(held)))


def _sensed(words: list[str]) -> Sensed:
    *rest, last = words
    if not rest and last.lower() in WORDS:
        return WORDS[last.lower()]
    if last.lower() in SIDES:
        return Tap(uid.parse(" ".join(rest)), last.lower())
    return Tap(uid.parse(" ".join(words)), NEAR)
