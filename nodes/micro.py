"""Runs a board's firmware under MicroPython on this computer, with chip models for its readers."""

import logging
import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from queue import Empty, Queue
from typing import Any

from deploy.micro_image import board_files, micro_program, stand_in_files
from firmware.board import DOOR_SETTLES_S
from firmware.micro.outbox import MOST_WAITING
from firmware.micro.standin.frames import BUSY, IDLE, RESET_STATUS, STOP
from firmware.model.bench import Bench
from firmware.model.tag import Tag
from firmware.reader import GONE_AFTER_S
from firmware.senses import NEAR, Contact, Holding, Press, Sensed, Tap
from nodes.config import NodeConfig
from props.errors import InvalidInputError, PfahlerError

log = logging.getLogger(__name__)

HEAP = "128K"
HARDWARE = {
    "readers": 2,
    "gain_db": 33,
    "led": "common-cathode",
    "buzzer": "passive",
    "button": True,
    "door_switch": True,
    "relay": "active-high",
    "battery": False,
}
# A pipe can tap faster than any hand. It waits, so that the board's memory and outbox never run out.
MOST_UNANSWERED = 8
MOST_TYPED = 1000
TURN_S = 0.02
# From a start until the readers are set up.
WARM_UP_TURNS = 8


class Hands:
    """Does to the bench's tags and switches what was typed, one move in each turn of the board's loop."""

    def __init__(self, bench: Bench) -> None:
        self.to_do: Queue[Sensed] = Queue(MOST_TYPED)
        self.stopping = False
        self._bench = bench
        self._resting: dict[str, Tag] = {}
        self._moves: Iterator[float] = iter(())
        self._warming = WARM_UP_TURNS

    def feed(self, typed: Iterable[Sensed]) -> None:
        for sensed in typed:
            self.to_do.put(sensed)

    def restart(self) -> None:
        self._warming = WARM_UP_TURNS

    def turn(self, waiting: int, unanswered: int) -> tuple[int, float]:
        if self._warming:
            self._warming -= 1
            return BUSY, TURN_S
        while (skip_s := next(self._moves, None)) is None:
            has_room = waiting < MOST_WAITING // 2 and (unanswered < MOST_UNANSWERED or self.stopping)
            if not has_room or (sensed := self._take()) is None:
                return STOP if self.stopping else IDLE, TURN_S
            self._moves = self._moves_for(sensed)
        return BUSY, skip_s

    def _take(self) -> Sensed | None:
        try:
            return self.to_do.get_nowait()
        except Empty:
            return None

    def _moves_for(self, sensed: Sensed) -> Iterator[float]:
        """Yields the seconds that are to pass before the board looks again."""
        inputs = self._bench.inputs
        match sensed:
            case Tap(uid, side):
                field = self._bench.chips[side].field
                tag = field.bring(uid)
                yield TURN_S
                field.remove(tag)
                yield from (0, GONE_AFTER_S + TURN_S)
            case Holding(uids):
                field = self._bench.chips[NEAR].field
                for gone in self._resting.keys() - uids:
                    field.remove(self._resting.pop(gone))
                self._resting |= {new: field.bring(new) for new in uids if new not in self._resting}
                yield from (TURN_S, GONE_AFTER_S + TURN_S)
            case Press():
                for inputs["button"] in (False, True):
                    yield from (0, 2 * TURN_S)
            case Contact(is_open):
                inputs["door_switch"] = is_open
                yield from (0, DOOR_SETTLES_S + TURN_S)


class MicroNode:
    """A board whose flash is `folder`. Making one writes the program and `settings` into it."""

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._interpreter = find_interpreter()
        self._folder = folder
        self.bench = Bench(settings["board"])
        self.hands = Hands(self.bench)
        self.bench.on_turn = self.hands.turn
        shutil.rmtree(folder / "programs", ignore_errors=True)
        write_files(folder, board_files(settings, micro_program()))

    def stop(self) -> None:
        self.hands.stopping = True

    def run(self, stdout: Any = None) -> None:
        """Run until `stop`, and start again after each reset. Raises PfahlerError if MicroPython fails."""
        while not self.hands.stopping:
            self.hands.restart()
            # In a session of its own, since Ctrl-C is for this program, which then stops the board.
            ours, process = start_interpreter(
                self._interpreter, self._folder, ["main.py"], stdout=stdout, start_new_session=True
            )
            with process, ours:
                if not (ended := self.bench.serve(ours)):
                    log.error("The watchdog was not fed, and resets the board.")
                    process.kill()
            if ended and process.returncode not in (0, RESET_STATUS):
                raise PfahlerError(
                    f"MicroPython ended with status {process.returncode}. It must be 1.28 or later."
                )


def find_interpreter() -> str:
    if found := shutil.which("micropython"):
        return found
    raise PfahlerError(
        "--micro needs `micropython` on the PATH: its Unix port, 1.28 or later. "
        "conda-forge and Homebrew have it under that name."
    )


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    # The settings hold a password.
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def start_interpreter(
    interpreter: str, folder: Path, arguments: list[str], model: str = "", **options: Any
) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """Start MicroPython in a folder, with the stand-in pins. Returns the socket for a `Bench` to serve."""
    write_files(folder / ".stand-in", stand_in_files())
    options.setdefault("stdin", subprocess.DEVNULL)
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [interpreter, "-X", f"heapsize={HEAP}", *arguments],
            cwd=folder,
            env=os.environ
            | {
                "PFAHLER_BENCH": str(theirs.fileno()),
                "PFAHLER_BENCH_MODEL": model,
                "MICROPYPATH": ".stand-in",
            },
            pass_fds=[theirs.fileno()],
            **options,
        )
    return ours, process


def settings_from(config: NodeConfig) -> dict[str, Any]:
    """Return a board's settings for the same node.

    Raises InvalidInputError for a broker that it cannot use.
    """
    broker, address = config.broker, None
    if broker and broker.tls:
        raise InvalidInputError("A microcontroller node has no TLS. Use mqtt://, or leave out --micro.")
    if broker:
        try:
            address = [socket.gethostbyname(broker.host), broker.port]
        except (OSError, ValueError):
            raise InvalidInputError(
                f'"{broker.host}" has no IPv4 address, which a microcontroller node needs. Check the name.'
            ) from None
    password = config.password or (broker.password if broker else None)
    return {
        "id": config.id,
        "user": config.user or (broker.user if broker else None) or (config.id if password else None),
        "password": password,
        "update_key": config.update_key,
        "prefix": config.topics.prefix,
        "broker": address,
        "board": "pico-w",
        "wifi": {"name": "", "password": ""},
        "hardware": HARDWARE,
    }


def run_micro(node: MicroNode, typed: Iterable[Sensed]) -> None:
    threading.Thread(target=node.hands.feed, args=(typed,), name="stdin", daemon=True).start()
    node.run()
