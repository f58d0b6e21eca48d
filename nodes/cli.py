"""The `pfahler-node` command."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import click

from firmware.pi import vitals
from firmware.slots import FOLDER
from nodes import config, launcher
from nodes.display import Display
from nodes.keyboard import KeyboardReader
from nodes.program import Program
from nodes.updates import Updater
from nodes.virtual import print_signal, run_virtual, typed_in
from nodes.wired import open_pi, run_wired
from props.broker import BrokerAddress, new_client
from props.errors import PfahlerError
from props.protocol import DEFAULT_PREFIX, Topics
from props.watchdog import Watchdog

FAULTS_FOUND, UNREADABLE = 1, 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PfahlerError as error:
            click.echo(error, err=True)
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
@click.option("--micro", is_flag=True, help="With --virtual: run a board's firmware, under `micropython`.")
def run(path: Path | None, virtual: bool, micro: bool, **flags: str | None) -> None:
    """Run the node until it is stopped."""
    if micro and not virtual:
        raise click.UsageError("--micro goes with --virtual. To set up a real board, use `pfahler flash`.")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = config.load(path or _default_path(), flags)
    if settings.route.broker:
        # A certificate that cannot be read will not mend itself, so say so now.
        new_client(settings.route.broker, settings.id)
    with _alone_in(settings.data):
        if micro:
            _run_micro(settings)
            return
        watchdog = Watchdog()
        version = launcher.launch(settings.data)
        updater = Updater(str(settings.data / FOLDER), version, settings.update_key, watchdog.beat)
        with ExitStack() as stack:
            board = None if virtual else stack.enter_context(open_pi(settings.wiring))
            display = Display(board.beacon, relay=board.relay) if board else Display(on_signal=print_signal)
            program = Program(
                settings.route, settings.data, display, vitals if board else dict, updater=updater
            )
            _stop_on_signals(program.stop)
            if settings.wiring.keyboard != "none" and not virtual:
                stack.enter_context(
                    KeyboardReader(settings.wiring.keyboard, program.sense, not settings.wiring.readers)
                )
            watchdog.ready()
            if board:
                run_wired(program, board, watchdog)
            else:
                run_virtual(program, watchdog)
    if updater.wants_restart:
        launcher.restart()
    watchdog.stopping()


def _run_micro(settings: config.NodeConfig) -> None:
    from nodes.micro import MicroNode, run_micro, settings_from

    node = MicroNode(settings.data / "micro", settings_from(settings))
    _stop_on_signals(node.stop)
    Watchdog().ready()
    run_micro(node, typed_in(taps_what_is_put=False))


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


@main.command()
@click.option("--id", "node_id", required=True, metavar="ID", help="The id that the node uses.")
@click.option("--broker", required=True, metavar="URL", help="The broker that it uses. No hub may run there.")
@click.option("--prefix", default=DEFAULT_PREFIX, show_default=True, help="The first level of its topics.")
@click.option(
    "--without", multiple=True, type=click.Choice(["holding", "relay"]), help="What it does not have."
)
@click.option("--patience", default=60.0, show_default=True, help="The most seconds to wait for each step.")
@click.argument("command", nargs=-1)
def conform(
    node_id: str,
    broker: str,
    prefix: str,
    without: tuple[str, ...],
    patience: float,
    command: tuple[str, ...],
) -> None:
    """Check any node against the MQTT protocol, by playing its hub.

    It tells you when to tap and when to pull the plug. Or give, after --, a COMMAND that runs the node, and
    that reads UIDs and prints signals as `run --virtual` does.
    """
    from nodes.conformance.examiner import Examiner
    from nodes.conformance.rules import examine
    from nodes.conformance.subjects import ByHand, Command, Subject

    node_id = config.load(None, {"id": node_id}).id
    node: Subject = Command(command) if command else ByHand(click.echo, click.confirm)
    with Examiner(BrokerAddress.parse(broker), Topics(prefix), node_id, patience) as hub, closing(node):
        holds = examine(hub, node, without, click.echo)
    if not holds:
        sys.exit(FAULTS_FOUND)


def _default_path() -> Path | None:
    # In a folder that this user may not enter, the file is there all the same.
    hidden = config.DEFAULT_PATH.parent.is_dir() and not os.access(config.DEFAULT_PATH.parent, os.X_OK)
    return config.DEFAULT_PATH if hidden or config.DEFAULT_PATH.exists() else None


def _stop_on_signals(stop: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())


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
