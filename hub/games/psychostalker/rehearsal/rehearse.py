"""Playing many games at once, in other processes, so that a hub's taps never wait for them."""

import json
import os
import subprocess
import sys
from collections.abc import Generator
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
    """Each game's outcome, in order. Closing the generator stops the work."""
    if errors := new_game(setup).check().errors:
        raise PfahlerError(*(error.message for error in errors))
    count = min(cores or _cores(), 1 + games // GAMES_WORTH_A_PROCESS)
    with ExitStack() as stack:
        workers = [_start_worker(stack, gently) for _ in range(count)]
        for first, worker in enumerate(workers):
            with suppress(BrokenPipeError), cast(IO[bytes], worker.stdin) as pipe:
                order = {"game": setup.document(), "seed": seed, "numbers": [first, games, count]}
                pipe.write(json.dumps(order).encode())
        for number in range(games):
            if not (line := cast(IO[bytes], workers[number % count].stdout).readline()):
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
    stack.enter_context(worker)
    stack.callback(worker.kill)
    if gently and os.name == "posix":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, LOWEST_PRIORITY)
    return worker


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
