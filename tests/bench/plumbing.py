"""What each piece of the hub's own plumbing buys: the same hub with it and without, turn and turn about."""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

from tests.bench import rivals
from tests.bench.crowd import PHONES, RATE, players_tokens, watchers
from tests.bench.figures import Figure, megabytes, percentile
from tests.bench.load import Load
from tests.bench.venue import fifty_nodes_taps, write_venue
from tests.hubs import TOKEN


def _hubs(stack, broker, folder, game, names):
    """For each name, a hub without that piece, its nodes, and their taps."""
    for name in names:
        program = [sys.executable, "-m", "tests.bench.without", name]
        prefix, taps = f"{name}-of-{len(names)}", fifty_nodes_taps(game)
        hub = stack.enter_context(rivals.hub(broker, prefix, folder, folder / "large.toml", program=program))
        yield name, (hub, stack.enter_context(Load(broker.port, prefix, taps)), taps)


def _used(hub):
    """The time, the hub's seconds on a processor, which other work hardly bends, and its bytes written."""
    threads = Path(f"/proc/{hub.process.pid}/task").glob("*/schedstat")
    seconds = sum(int(path.read_text().split()[0]) for path in threads) / 1e9
    return time.perf_counter(), seconds, psutil.Process(hub.process.pid).io_counters().write_chars


def _one_by_one(load, taps):
    for node, each in list(taps.items()) * 4:
        load.one(node, *next(each))


def _in_a_burst(load, taps):
    load.burst(taps, 30)


def _costs(hubs, rounds, work):
    """For each hub, the medians of what `_used` grew by."""
    used = {name: [] for name in hubs}
    for _ in range(rounds + 1):
        for name, (hub, load, taps) in hubs.items():
            before = _used(hub)
            work(load, taps)
            used[name].append([now - then for now, then in zip(_used(hub), before, strict=True)])
    return {name: [median(column) for column in zip(*rows[1:], strict=True)] for name, rows in used.items()}


def _in_a_crowd(hubs, rounds):
    """For each hub, the median and the 99th percentile of a tap while phones fetch pages, and its memory."""
    took = {name: [] for name in hubs}
    for _ in range(rounds):
        for name, (hub, load, taps) in hubs.items():
            with watchers(hub.port, [*players_tokens(hub), TOKEN], fetch_pages=True):
                took[name] += load.steady(taps, RATE, 5)
            time.sleep(1)
    return {
        name: [median(took[name]), percentile(took[name], 0.99), megabytes(psutil.Process(hub.process.pid))]
        for name, (hub, _, _) in hubs.items()
    }


def _against(measured, name, *what):
    ratios = (without / with_it for without, with_it in zip(measured[name], measured["nothing"], strict=True))
    return ", ".join(f"{ratio:.2f} × {said}" for ratio, said in zip(ratios, what, strict=True) if said)


def plumbing(broker, folder, scale):
    game = write_venue(folder / "large.toml", wings=10, victims=PHONES)
    with ExitStack() as stack:
        hubs = dict(_hubs(stack, broker, folder, game, ["nothing", "express", "key_index"]))
        lone, burst = _costs(hubs, scale(10), _one_by_one), _costs(hubs, scale(10), _in_a_burst)
    for name, file, written in (
        ("express", "mqtt/express.py", None),
        ("key_index", "storage/keys.py", "the bytes written"),
    ):
        for work, costs in (("lone taps", lone), ("a burst", burst)):
            result = _against(costs, name, "the time", "the processor time", written)
            yield Figure(f"Without `hub/{file}`: {work}", result)
    with ExitStack() as stack:
        crowd = _in_a_crowd(dict(_hubs(stack, broker, folder, game, ["nothing", "tuned_process"])), scale(4))
    result = _against(crowd, "tuned_process", "a tap's median", "its p99", "the memory")
    yield Figure("Without `hub/app/tuning.py`: in a crowd", result)
