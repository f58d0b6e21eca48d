"""The `pfahler-node` command."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from firmware.pi import vitals
from nodes import config
from nodes.display import Display
from nodes.program import Program
from nodes.virtual import print_signal, run_virtual
from nodes.wired import open_pi, run_wired
from props.broker import new_client
from props.errors import PfahlerError
from props.watchdog import Watchdog

FAULTS_FOUND, UNREADABLE = 1, 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PfahlerError as trouble:
            click.echo(trouble, err=True)
            sys.exit(UNREADABLE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pfahler", prog_name="pfahler-node")
def main() -> None:
    """A Pfahler node: it reports taps to the hub, and shows the answer."""


def node_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--prefix", help="The first level of every MQTT topic.  [default: pfahler]"),
        click.option("--broker", metavar="URL", help="mqtt://[user:password@]host:port  [default: by mDNS]"),
        click.option("--id", metavar="ID", help="This node's id in the game file."),
        click.option(
            "--config",
            "path",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help=f"The node's settings. Flags win over it.  [default: {config.DEFAULT_PATH}, if there]",
        ),
    ):
        command = option(command)
    return command


@main.command()
@node_options
@click.option("--data", metavar="DIR", help="Where taps wait for the hub.")
@click.option("--virtual", is_flag=True, help="No hardware: read UIDs from standard input, print signals.")
def run(path: Path | None, virtual: bool, **flags: str | None) -> None:
    """Run the node until it is stopped."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = config.load(path or _default_path(), flags)
    if settings.route.broker:
        # A certificate that cannot be read will not mend itself, so say so now.
        new_client(settings.route.broker, settings.id)
    with _alone_in(settings.data):
        if virtual:
            program = Program(settings.route, settings.data, Display(on_signal=print_signal))
            _stop_on_signals(program)
            run_virtual(program, Watchdog())
            return
        with open_pi(settings.wiring) as board:
            program = Program(settings.route, settings.data, Display(board.beacon, relay=board.relay), vitals)
            _stop_on_signals(program)
            run_wired(program, board, Watchdog())


@main.command()
@node_options
def doctor(path: Path | None, **flags: str | None) -> None:
    """Check the wiring and the broker, step by step, and say what to mend."""
    from nodes.doctor import Doctor

    # The doctor says it better than the reader's log.
    logging.basicConfig(handlers=[logging.NullHandler()])
    path = path or _default_path()
    if path is None and flags["id"] is None:
        flags["id"] = "new-node"
    settings = config.load(path, flags)
    if not Doctor(click.echo, click.confirm).examine(settings, open_pi):
        sys.exit(FAULTS_FOUND)


def _default_path() -> Path | None:
    # In a folder that this user may not enter, the file is there all the same.
    hidden = config.DEFAULT_PATH.parent.is_dir() and not os.access(config.DEFAULT_PATH.parent, os.X_OK)
    return config.DEFAULT_PATH if hidden or config.DEFAULT_PATH.exists() else None


def _stop_on_signals(program: Program) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: program.stop())


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two nodes with one outbox would each erase the other's taps."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "node.lock").open("a")
    except OSError as error:
        raise PfahlerError(
            f"{folder}: {error.strerror}. Name a folder that this user may write, with --data."
        ) from None
    with lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise PfahlerError(
                    f"{folder}: another node is using this folder. Stop it, or name another with --data."
                ) from None
        yield
