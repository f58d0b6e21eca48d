"""The one place where a hub is wired up and started."""

import logging
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from flask import Flask

from hub.app import tuning
from hub.app.copying import COPY_TURN_S, Copying
from hub.app.maintenance import TURN_S, Maintenance
from hub.app.provision import pages as node_pages
from hub.app.provision.updates import Updates
from hub.app.whole_hub import Hub
from hub.cues import stage as cues
from hub.machine.watch import MachineWatch, watching
from hub.mqtt.broker import OwnBroker, running_broker
from hub.mqtt.gateway import Gateway
from hub.mqtt.home_assistant.bridge import Bridge
from hub.mqtt.indicators import IndicatorPublisher
from hub.mqtt.state_repeater import StateRepeater
from hub.notices import Notices
from hub.referee.source import open_round
from hub.repeating import repeating
from hub.rules.viewer import GAME_MASTER, HOST, SCREEN
from hub.settings import LOOPBACK, Settings
from hub.storage.rounds import Rounds
from hub.storage.running_copy import RunningCopy
from hub.storage.secret_store import SecretStore
from hub.web.app import create_app
from hub.web.plugins import Plugin
from hub.web.server import listen, serving
from hub.web.streams import LEAST_GAP_S, Streams
from hub.web.views import Views
from props.broker import BrokerAddress
from props.discovery import announce
from props.gamefile import read_game
from props.watchdog import Watchdog


@contextmanager
def running_hub(
    settings: Settings,
    *,
    serve: Callable[[Flask], AbstractContextManager[object]] | None = None,
    plugins: Sequence[Plugin] = (),
) -> Iterator[Hub]:
    """Run a hub with its broker and its pages. A port of 0 picks a free one.

    With `serve`, the hub opens no port of its own, and its app is handed to that. `plugins` add pages.
    """
    source = read_game(settings.game)
    tls = _serving_tls(settings.cert, settings.key) if settings.cert else None
    rounds, secret_store = Rounds(settings.data), SecretStore(settings.data)
    copy = RunningCopy(rounds, settings.game, settings.copy_to) if settings.copy_to else None
    with ExitStack() as stack:
        # Whatever can refuse comes before the journal, so that a hub that does not start changes no game.
        stack.enter_context(rounds.locked())
        if serve is None:
            listener = stack.enter_context(listen(settings.host, settings.port))
            settings = replace(settings, port=listener.getsockname()[1])
            serve = partial(serving, listener=listener, behind_proxy=settings.behind_proxy)
            if tls:
                serve = partial(tls, listener=listener)
        secret_store.secrets("staff", [viewer.role for viewer in (GAME_MASTER, HOST, SCREEN)])
        broker, address = _start_broker(stack, settings, secret_store, source.game.nodes)
        referee = open_round(rounds, source, settings.on_change)
        stack.callback(referee.close)
        notices = Notices(referee.clock.now)
        gateway = Gateway(referee, notices, address, settings.topics)
        hub = Hub(settings, rounds, secret_store, referee, notices, gateway, broker)
        stage = hub.parts.add(cues.Stage(referee, gateway, notices, settings))
        if settings.cluster:
            gateway.link.add(StateRepeater(referee, gateway))
        if settings.home_assistant:
            gateway.link.add(Bridge(referee, gateway))
        gateway.link.add(IndicatorPublisher(referee, gateway.link, settings.topics, settings.home_assistant))
        gateway.link.add(hub.parts.add(Updates(referee, gateway.link, settings.topics, secret_store)))
        shortfall, serves = (
            broker.shortfall if broker else None,
            settings.host != LOOPBACK or settings.behind_proxy,
        )
        machine = hub.parts.add(MachineWatch(referee, notices, lambda: hub.url, shortfall, serves))
        streams = Streams(Views(referee, notices, gateway))
        app = create_app(hub.parts, streams, [node_pages.PLUGIN, *plugins])
        copying = Copying(referee, copy) if copy else None
        maintenance = Maintenance(referee, rounds, secret_store, notices, gateway, broker, copying)
        stack.callback(maintenance.back_up)
        if copying:
            hub.parts.add(copy)
            stack.callback(copying.finish)
            stack.enter_context(repeating("copy", copying.do, COPY_TURN_S))
        stack.enter_context(gateway.link)
        stack.enter_context(repeating("maintenance", maintenance.do, TURN_S))
        stack.enter_context(repeating("cues", stage.work, cues.TURN_S))
        stack.enter_context(watching(machine))
        stack.enter_context(serve(app))
        stack.callback(stage.close)
        stack.enter_context(repeating("streams", streams.turn, LEAST_GAP_S))
        stack.callback(streams.end_all)
        yield hub


def _serving_tls(cert: Path, key: Path | None) -> Callable[..., AbstractContextManager[None]]:
    # Imported here, so that a hub with no certificate does without asyncio's memory.
    from hub.app.tls import serving_tls, tls_context

    return partial(serving_tls, context=tls_context(cert, key))


def _start_broker(
    stack: ExitStack, settings: Settings, secret_store: SecretStore, nodes: Collection[str]
) -> tuple[OwnBroker | None, BrokerAddress]:
    """Start the hub's own broker unless it was given another, and tell nodes where that is."""
    broker, address = None, settings.broker
    if address is None:
        broker = stack.enter_context(
            running_broker(
                settings.data, settings.host, settings.broker_port, settings.topics, secret_store, nodes
            )
        )
        address = broker.address
    if not (broker and broker.shortfall):
        stack.enter_context(
            announce(settings.topics.prefix, address.port, settings.port, settings.host, settings.broker)
        )
    return broker, address


def take_over_process() -> threading.Event:
    """Set this process up to be a hub. The event is set by Ctrl-C, SIGTERM or a closed terminal."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("pfahler").setLevel(logging.INFO)
    tuning.before_threads()
    stopping = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        # Under nohup, a closed terminal is to be ignored.
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, lambda *_: stopping.set())
    return stopping


def run_until(stopping: threading.Event, hub: Hub) -> None:
    """Wait, and feed systemd's watchdog for as long as the gateway's thread goes round."""
    tuning.once_started()
    watchdog = Watchdog()
    watchdog.ready()
    turns = None
    while not stopping.wait(1):
        if turns != (turns := hub.gateway.link.turns):
            watchdog.beat()
    watchdog.stopping()
