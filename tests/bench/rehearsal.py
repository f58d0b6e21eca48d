"""Rehearsals of the sample building, and the chase's dashboard and rehearsal at ten times its size."""

import time
from contextlib import ExitStack
from functools import partial
from statistics import median

from hub.games.psychostalker.rehearsal.rehearse import rehearse
from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.rules import new_game
from props.gamefile import read_game
from tests.bench.figures import Figure, within
from tests.bench.venue import write_venue
from tests.hubs import DeskHub


def _in_turn(works, rounds):
    """The median processor time of each. The first round only warms up."""
    took = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, seconds in zip(works, took, strict=True):
            began = time.process_time()
            work()
            seconds.append(time.process_time() - began)
    return [median(seconds[1:]) for seconds in took]


def _play(file, numbers):
    """The processor's seconds and the inputs of an average round, played in this process."""
    game = new_game(file)
    game.decide(0, {"do": "start"})
    began = time.process_time()
    inputs = sum(len(RunThrough(game, str(number)).play().beats) for number in numbers)
    return (time.process_time() - began) / len(numbers), inputs / len(numbers)


def _dashboard_after_a_change(hub, client):
    hub.wait(1)
    hub.do("tap", node="door-204", tag="ana")
    assert client.get("/").status_code == 200


def rehearsal(_broker, folder, scale):
    paths = [folder / "sample.toml", folder / "large.toml"]
    write_venue(paths[0])
    write_venue(paths[1], wings=10)
    files = [read_game(path).game for path in paths]
    games, began = scale(1000), time.perf_counter()
    rehearse(files[0], games)
    took = time.perf_counter() - began
    yield Figure(f"Rehearsing {games:,} games of the sample", f"{took:.0f} s", "under 60 s", took < 60)
    (small, few), (large, many) = _play(files[0], range(scale(200))), _play(files[1], range(scale(15)))
    yield within(12, "A rehearsal at ten times the size", large, small, "the sample's")
    result = f"{many / few:.1f} × as many, each at {large / many / (small / few):.2f} × the cost"
    yield Figure("… its inputs", result)
    with ExitStack() as stack:
        hubs = [stack.enter_context(DeskHub(path, folder / path.stem)) for path in paths]
        assert all(hub.do("start").ok for hub in hubs)
        small, large = _in_turn(
            [partial(_dashboard_after_a_change, hub, hub.client()) for hub in hubs], scale(30)
        )
    yield within(12, "The chase's dashboard at ten times the size", large, small, "the sample's")
