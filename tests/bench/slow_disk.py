"""On a disk whose every sync takes 30 ms more, as an SD card's does: taps and calls among many presses."""

import time
from contextlib import ExitStack
from statistics import median

from tests.bench import rivals
from tests.bench.figures import Figure, ms, within
from tests.bench.load import Load
from tests.bench.phones import phones_of
from tests.bench.speed import time_taps
from tests.bench.venue import one_players_taps, write_venue
from tests.drills.syncs import preloading

SYNC_MS = 30
HEAD_START_S = 0.005


def _behind(phones, measured):
    """The seconds that something takes, just after all these phones have pressed "I'm safe"."""
    for phone in phones:
        phone.press("safe")
    time.sleep(HEAD_START_S)
    seconds = measured()
    assert all(b'"safe"' in phone.answer()[0] for phone in phones)
    return seconds


def slow_disk(broker, folder, scale):
    path, slow = folder / "venue.toml", preloading(folder) | {"SYNC_DELAY_MS": str(SYNC_MS)}
    game = write_venue(path, victims=62)
    took = {name: [] for name in ("tap", "help", "twenty", "tap in a roll call", "help in a roll call")}
    with ExitStack() as stack:
        hub = stack.enter_context(rivals.hub(broker, "slow", folder, path, env=slow))
        load = stack.enter_context(Load(broker.port, "slow", ["door-204", "station-2"]))
        (caller, *phones), taps = phones_of(hub, stack, 61), one_players_taps(game)

        def tap():
            return load.one(*next(taps))

        def call():
            caller.press("help")
            return caller.answer()[1]

        for _ in range(scale(20) + 1):
            took["tap"].append(tap())
            took["twenty"].append(_behind(phones[:20], tap))
            took["help"].append(call())
            took["tap in a roll call"].append(_behind(phones, tap))
            took["help in a roll call"].append(_behind(phones, call))
            assert hub.do("all_clear")["ok"]
            assert hub.do("resume")["ok"]
            time.sleep(0.3)
    lone, lone_call, twenty, among, call_among = (median(each[1:]) for each in took.values())
    assert lone > SYNC_MS / 1000, "the disk was not slowed"
    yield Figure(f"A lone tap, with {SYNC_MS} ms more for each sync", ms(lone))
    yield within(3, "… behind twenty phones' presses", twenty, lone, "a lone tap")
    yield within(3, "… during a roll call of 60", among, lone, "a lone tap")
    yield within(3, "… and a call for help then", call_among, lone_call, "a lone call")
    with (
        rivals.hub(broker, "hub-alone", folder, path, env=slow),
        rivals.hub(broker, "hub-copied", folder, path, "--copy-to", folder / "copy", env=slow),
    ):
        alone, copied = time_taps(
            broker, dict.fromkeys(["hub-alone", "hub-copied"], game), scale(6), a_round=10
        ).values()
    yield within(1.1, "… with a running copy on as slow a disk", median(copied), median(alone), "none")
