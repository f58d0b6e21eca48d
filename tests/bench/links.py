"""Both node programs on bad links: one that is slow, and one that dies in silence."""

import time
from contextlib import contextmanager
from random import Random

from tests.bench.figures import Figure
from tests.drills.proxy import Proxy
from tests.firmware.micro.interpreter import need_micropython
from tests.hubs import SMALL, Api, live_hub
from tests.nodes.process import VirtualNode
from tests.nodes.wifi import Wifi
from tests.parts import until

KINDS = {"a Pi's program": [], "a board's firmware": ["--micro"]}
ROUND_TRIP_S = 2.8
RIGHT_WITHIN_S = 2
# Long enough for a node to have found its link quick.
SETTLE_S = 2


@contextmanager
def _door(broker, folder, url, flags):
    folder.mkdir()
    with (
        live_hub(SMALL, folder / "data", broker.address) as hub,
        VirtualNode(folder / "node", "--id", "door-101", "--broker", url, *flags) as node,
    ):
        until(lambda: "light idle" in node.lines, "the node to start", 120)
        api = Api(hub.url)
        api.do("start")
        node.prints("light locked")
        yield api, node


def over_a_slow_link(broker, folder, flags, count):
    """The UIDs that were tapped once a quick link had turned slow, and those in the journal."""
    uids = [f"B{number:07X}" for number in range(count)]
    with Proxy(broker.port) as link, _door(broker, folder, link.url, flags) as (api, node):
        link.delay_s = ROUND_TRIP_S / 2
        node.type("\n".join(uids))
        give_up = time.monotonic() + 60 + 2 * ROUND_TRIP_S * count
        while time.monotonic() < give_up:
            time.sleep(0.5)
            stored = [line["input"]["uid"] for line in api.journal() if line["input"]["do"] == "tap"]
            if uids[-1] in stored and api.state()["nodes"]["door-101"].get("outbox") == 0:
                break
    return uids, stored


def after_silent_deaths(broker, folder, flags, count):
    """The seconds from each death of the connection until the light shows a change made at that moment."""
    dice, delays = Random(1), []
    with Wifi(broker.address) as wifi, _door(broker, folder, str(wifi.address), flags) as (api, node):
        for number in range(count):
            action, light = ("resume", "light locked") if number % 2 else ("pause", "light paused")
            time.sleep(SETTLE_S + dice.random())
            seen, died = len(node.lines), time.monotonic()
            wifi.lose_connections()
            api.do(action)
            until(lambda light=light, seen=seen: light in node.lines[seen:], light)
            delays.append(time.monotonic() - died)
    return delays


def links(broker, folder, scale):
    need_micropython()
    for number, (kind, flags) in enumerate(KINDS.items()):
        tapped, stored = over_a_slow_link(broker, folder / f"slow-{number}", flags, scale(16))
        result = f"{len(set(stored))} of {len(tapped)} arrive, {len(stored) - len(set(stored))} twice"
        yield Figure(f"Taps over a round trip of 2.8 s: {kind}", result, "all, once", stored == tapped)
        delays = sorted(after_silent_deaths(broker, folder / f"dead-{number}", flags, scale(10)))
        result = f"{delays[len(delays) // 2]:.2f} s, at worst {delays[-1]:.2f} s"
        measure = f"The light is right after a quick link dies in silence: {kind}"
        yield Figure(measure, result, f"{RIGHT_WITHIN_S} s", delays[-1] <= RIGHT_WITHIN_S)
