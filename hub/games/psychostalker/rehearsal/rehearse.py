"""Playing many games at once, in other processes, so that a hub's taps never wait for them."""

import json
import os
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, cast

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.rehearsal.report import Outcome, report
from hub.rules import new_game
from props.errors import PfahlerError

LOWEST_PRIORITY = 19
# Starting a process takes about as long as playing this many.
GAMES_WORTH_A_PROCESS = 20
PACKAGES = Path(__file__).parents[4]


def rehearse(setup: Chase, games: int, seed: int = 0, cores: int | None = None) -> dict[str, Any]:
    return report(setup, seed, list(outcomes(setup, games, seed, cores)))


def outcomes(
    setup: Chase, games: int, seed: int, cores: int | None = None, gently: bool = False
) -> Generator[Outcome, None, None]:
    """Yield each game's outcome, in order. Closing the generator stops the work."""
    if errors := new_game(setup).check().errors:
        raise PfahlerError(*(error.message for error in errors))
    with Workers(1 + games // GAMES_WORTH_A_PROCESS, cores, gently) as workers:
        yield from workers.play(setup, seed, games)


class Workers(ExitStack):
    """Up to `most` processes that play one set-up after another, until the `with` block ends."""

    def __init__(self, most: int, cores: int | None = None, gently: bool = False) -> None:
        super().__init__()
        self._count = min(most, cores or _cores())
        self._gently = gently
        self._workers: list[subprocess.Popen[bytes]] = []

    def play(self, setup: Chase, seed: int | str, games: int) -> Iterator[Outcome]:
        """Yield each game's outcome, in order. Read them all before asking for more."""
        while len(self._workers) < self._count:
            self._workers.append(_start_worker(self, self._gently))
        document = setup.document()
        for first, worker in enumerate(self._workers):
            order = {"game": document, "seed": seed, "numbers": [first, games, self._count]}
            with suppress(BrokenPipeError):
                pipe = cast(IO[bytes], worker.stdin)
                pipe.write(f"{json.dumps(order)}\n".encode())
                pipe.flush()
        for number in range(games):
            if not (line := cast(IO[bytes], self._workers[number % self._count].stdout).readline()):
                raise PfahlerError(
                    f"The rehearsal broke off at game {number + 1}. Check that memory is not short."
                )
            yield Outcome(*json.loads(line))


def _start_worker(stack: ExitStack, gently: bool) -> "subprocess.Popen[bytes]":
    # In a process group of its own, so that Ctrl-C is for this process alone to deal with.
    worker = subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=PACKAGES,
        process_group=0 if os.name == "posix" else None,
    )
    # Closing its pipe fails if it has died with an order unread.
    stack.enter_context(suppress(BrokenPipeError))
    stack.enter_context(worker)
    stack.callback(worker.kill)
    if gently and os.name == "posix":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, LOWEST_PRIORITY)
    return worker


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
