"""This hub beside that of another checkout, such as the last release: it may be a tenth worse at most."""

import sys
import tomllib
from contextlib import ExitStack
from statistics import median

import psutil
import tomlkit

from tests.bench import rivals
from tests.bench.crowd import PHONES, RATE, players_tokens, watchers
from tests.bench.figures import Figure, megabytes, percentile, timed
from tests.bench.load import Load
from tests.bench.speed import GAP_S, time_taps
from tests.bench.venue import fifty_nodes_taps, write_venue

MOST = 1.1


def _program(checkout):
    """The checkout's `pfahler`, with this environment's libraries."""
    scripts = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["scripts"]
    module, _, main = scripts["pfahler"].partition(":")
    start = f"import sys; sys.path[0] = {str(checkout)!r}; from {module} import {main}; {main}()"
    return [sys.executable, "-c", start]


def release(broker, folder, scale, checkout):
    game = write_venue(path := folder / "large.toml", wings=10, victims=PHONES)
    for prop in game["props"].values():
        prop.pop("leads_to", None)  # The first release does not know it.
    path.write_text(tomlkit.dumps(game))
    with ExitStack() as stack:
        hubs = {
            "hub-here": stack.enter_context(rivals.hub(broker, "hub-here", folder, path)),
            "hub-there": stack.enter_context(
                rivals.hub(broker, "hub-there", folder, path, program=_program(checkout.resolve()))
            ),
        }
        games = dict.fromkeys(hubs, game)
        lone, rested = time_taps(broker, games, scale(40)), time_taps(broker, games, scale(10), GAP_S)
        starts, bursts, crowds = ({prefix: [] for prefix in hubs} for _ in range(3))
        for _ in range(scale(3)):
            for prefix, hub in hubs.items():
                hub.kill()
                starts[prefix].append(timed(hub.start))
        taps = {prefix: fifty_nodes_taps(game) for prefix in hubs}
        loads = {prefix: stack.enter_context(Load(broker.port, prefix, taps[prefix])) for prefix in hubs}
        for prefix, hub in hubs.items():
            with watchers(hub.port, players_tokens(hub), fetch_pages=False):
                crowds[prefix] = loads[prefix].steady(taps[prefix], RATE, scale(10))
        memory = {prefix: [megabytes(psutil.Process(hub.process.pid))] for prefix, hub in hubs.items()}
        for _ in range(scale(10)):
            for prefix, load in loads.items():
                bursts[prefix].append(1 / load.burst(taps[prefix], 100))
    for measure, values in (
        ("A tap", lone),
        ("A tap after a rest", rested),
        ("A tap in a burst", bursts),
        ("A tap among 100 streams", crowds),
        ("… its p95", {prefix: [percentile(took, 0.95)] for prefix, took in crowds.items()}),
        ("… the hub's memory", memory),
        ("Restart", starts),
    ):
        here, there = map(median, values.values())
        yield Figure(measure, f"{here / there:.2f} × the other's", f"at most {MOST} ×", here <= MOST * there)
