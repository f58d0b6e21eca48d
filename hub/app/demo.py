"""Starting the demo, and leaving nothing of it behind."""

import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hub.app.running import running_hub
from hub.app.whole_hub import Hub
from hub.demo.director import Director
from hub.demo.leds import Led
from hub.demo.plain_show import plain_show
from hub.demo.stage import Show
from hub.games import DEFAULT_RULES, spec_of
from hub.rounds import begin_round
from hub.settings import HTTP_PORT, LOOPBACK, Settings
from nodes.simulated import SimulatedNode
from props.broker import PORTS
from props.gamefile import parse_game

NODE_PATIENCE_S = 2.0


@contextmanager
def running_demo(
    rules: str = DEFAULT_RULES, port: int | None = None, token: str | None = None, pace: float = 1
) -> Iterator[Hub]:
    """Run a demo's hub, nodes and players. With no port, it takes the usual ones if they are free."""
    show: Show = spec_of(rules).part("demo") or plain_show(rules)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="pfahler-demo-")))
        game = folder / "game.toml"
        game.write_text(show.game_text(), encoding="utf-8")
        settings = Settings(
            game,
            folder / "data",
            port=_if_free(HTTP_PORT) if port is None else port,
            broker_port=_if_free(PORTS["mqtt"]) if port is None else 0,
            token=token,
        )
        hub = stack.enter_context(running_hub(settings))
        assert hub.broker, "The demo names no outside broker."
        leds = {name: Led() for name in hub.referee.snapshot().setup.nodes}
        nodes = {}
        for name, led in leds.items():
            node = SimulatedNode(
                name, hub.broker.address_for(name), folder / "nodes" / name, on_signal=led.signal
            )
            nodes[name] = stack.enter_context(node)
        for led in leds.values():
            led.heard_the_hub.wait(NODE_PATIENCE_S)

        def next_round(text: str) -> None:
            begin_round(hub.referee, hub.rounds, parse_game(text, game.name))

        director = hub.parts.add(Director(hub.referee, next_round, show, nodes, leds, pace))
        thread = threading.Thread(target=director.run, name="players", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(director.stop)
        yield hub


def _if_free(port: int) -> int:
    """Return the port if it is free, or else 0, which means any."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return 0
    return port
