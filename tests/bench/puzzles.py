"""A tap in a room of 200 puzzles, beside the same tap in the sample."""

from contextlib import ExitStack
from itertools import cycle
from statistics import mean, median

import tomlkit

from hub.rules.spec import spec_of
from tests.bench import rivals
from tests.bench.figures import Figure, ms
from tests.bench.load import Load

SUN, MOON = "C0000001", "C0000002"
TAPS = [("altar", SUN), ("altar", SUN), ("altar", SUN), ("altar", MOON), ("altar", MOON), ("north", SUN)]
A_ROUND = 4 * len(TAPS)
ROOMS = {
    "sample": (1, False),
    "spread": (40, False),
    "packed": (40, True),
}


def write_room(path, copies, on_the_same_nodes):
    """Copies of the sample: side by side on nodes of their own, or one after another on the same five."""
    room = spec_of("puzzles").read_sample().game.document()
    nodes, puzzles, outputs = (dict(room[section]) for section in ("nodes", "puzzles", "outputs"))
    for copy in range(1, copies):
        ids = {*puzzles, *outputs, *(() if on_the_same_nodes else nodes)}
        for section, things in (("nodes", nodes), ("puzzles", puzzles), ("outputs", outputs)):
            room[section] |= _renamed(things, ids, f"-{copy}")
        for first in ("idols", "offering") if on_the_same_nodes else ():
            room["puzzles"][f"{first}-{copy}"]["after"] = [f"lid-{copy - 1}" if copy > 1 else "lid"]
    assert len(room["puzzles"]) == 5 * copies
    path.write_text(tomlkit.dumps(room), encoding="utf-8")
    return path


def _renamed(value, ids, suffix):
    if isinstance(value, dict):
        return {_renamed(key, ids, suffix): _renamed(inner, ids, suffix) for key, inner in value.items()}
    if isinstance(value, list):
        return [_renamed(inner, ids, suffix) for inner in value]
    return value + suffix if value in ids else value


def puzzles(broker, folder, scale):
    took = {name: [] for name in ROOMS}
    with ExitStack() as stack:
        loads = {}
        for name, shape in ROOMS.items():
            hub = stack.enter_context(
                rivals.hub(broker, name, folder, write_room(folder / f"{name}.toml", *shape))
            )
            assert hub.do("solve", puzzle="idols")["ok"]
            loads[name] = stack.enter_context(Load(broker.port, name, ["altar", "north"]))
        for turn in range(scale(40) + 1):
            for name, load in loads.items():
                taps = cycle(TAPS)
                seconds = [load.one(*next(taps), "near") for _ in range(A_ROUND)]
                took[name] += seconds if turn else []
        assert all(set(load.codes) == {"progress", "wrong", "nothing"} for load in loads.values())
    for name, where in (("spread", "on 200 nodes"), ("packed", "on the sample's five nodes")):
        middle, average = (how(took[name]) / how(took["sample"]) for how in (median, mean))
        result = f"{middle:.2f} × the sample's {ms(median(took['sample']))} (means: {average:.2f} ×)"
        yield Figure(f"A tap among 200 puzzles {where}", result, "within 1.5 ×", max(middle, average) <= 1.5)
