"""A thousand rehearsed games of the sample building."""

import time

from hub.games.psychostalker.rehearsal.rehearse import rehearse
from props.games import sample
from tests.bench.figures import Figure


def rehearsal(_broker, _folder, scale):
    games, began = scale(1000), time.perf_counter()
    rehearse(sample("pfahler").game, games)
    took = time.perf_counter() - began
    yield Figure(f"Rehearsing {games:,} games of the sample", f"{took:.0f} s", "under 60 s", took < 60)
