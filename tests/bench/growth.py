"""A long journal and a large venue: the cost of a tap, a restart, and going back."""

import select
import time
from contextlib import closing
from statistics import mean, median

from hub.referee.transaction import Arrival
from tests.bench import rivals
from tests.bench.figures import Figure, ms, timed, within
from tests.bench.load import Load
from tests.bench.phones import Phone
from tests.bench.speed import time_taps
from tests.bench.venue import one_players_taps, write_venue
from tests.hubs import TOKEN, DeskHub

BACK = 500
PREVIEWED = 20_000
REST_S = 0.02


def _write_long_journal(path, data, game, entries):
    taps = one_players_taps(game)
    with DeskHub(path, data) as night:
        night.do("start")
        for first in range(0, entries, 1000):
            night.wait(100)
            arrivals = [
                Arrival(
                    seq / 10, {"do": "tap", "node": node, "uid": uid}, f"node:{node}", f"{node}/old/{seq}"
                )
                for seq, (node, uid, _) in zip(range(first, first + 1000), taps, strict=False)
            ]
            night.referee.decide(arrivals)
        night.referee.save_snapshot()


def _going_back(broker, hub, game):
    """A late key, and then the undoing of a `resume`, which overturns every verdict since."""
    taps, key = one_players_taps(game), game["props"]["key-silver"]["tags"][0]
    with Load(broker.port, "hub-long", ["door-204", "station-2", "door-401"]) as load:
        hub.do("pause")
        resumed = hub.do("resume")["line"]
        time.sleep(0.02)
        then = time.monotonic()
        time.sleep(0.02)
        for _ in range(BACK):
            load.one(*next(taps))
        late = load.one("door-401", key, "near", round((time.monotonic() - then) * 1000))
    first, *_, last = hub.get(f"/api/journal?after={resumed}")["entries"]
    assert last["t"] < first["t"]
    undo = timed(lambda: hub.do("undo", line=resumed))
    assert hub.do("resume")["ok"]
    return late, undo


def _taps_during_a_preview(broker, hub, game, line):
    """The seconds that taps took, each after a rest: alone, and while an undo of `line` is worked out."""
    taps, alone, during = one_players_taps(game), [], []
    with (
        Load(broker.port, "hub-long", ["door-204", "station-2"]) as load,
        closing(Phone(hub.port, None, TOKEN)) as page,
    ):
        page.ask(f"/api/journal/{line}/undo")
        while not during or not select.select([page.sock], [], [], REST_S)[0]:
            during.append(load.one(*next(taps)))
        page.answer()
        for _ in during:
            time.sleep(REST_S)
            alone.append(load.one(*next(taps)))
    return alone, during


def growth(broker, folder, scale):
    entries = scale(100) * 1000
    sample, large = write_venue(folder / "sample.toml"), write_venue(folder / "large.toml", wings=10)
    _write_long_journal(folder / "sample.toml", folder / "hub-long", sample, entries)
    with (
        rivals.hub(broker, "hub-new", folder, folder / "sample.toml") as new,
        rivals.hub(broker, "hub-long", folder, folder / "sample.toml") as long,
        rivals.hub(broker, "hub-large", folder, folder / "large.toml"),
    ):
        took = time_taps(broker, {"hub-new": sample, "hub-long": sample, "hub-large": large}, scale(40))
        restarts = {new: [], long: []}
        for _ in range(scale(5)):
            for hub, seconds in restarts.items():
                hub.kill()
                seconds.append(timed(hub.start))
        previewed = min(PREVIEWED, entries)
        alone, during = _taps_during_a_preview(broker, long, sample, long.state()["last_line"] - previewed)
        late, undo = map(
            median, zip(*(_going_back(broker, long, sample) for _ in range(scale(5))), strict=True)
        )
    for prefix, where in (("hub-long", f"at {entries:,} entries"), ("hub-large", "in ten times the sample")):
        middle, average = (how(took[prefix]) / how(took["hub-new"]) for how in (median, mean))
        result = f"{middle:.2f} × a new game's (means: {average:.2f} ×)"
        yield Figure(f"A tap {where}", result, "within 1.5 ×", max(middle, average) <= 1.5)
    afresh, restart = map(median, restarts.values())
    yield within(1.5, f"Restart after SIGKILL at {entries:,} entries", restart, afresh, "a new game's")
    yield within(
        5,
        f"A tap while an undo {previewed:,} lines back is previewed",
        median(during),
        median(alone),
        "a lone tap",
    )
    yield Figure("… the slowest of those", ms(max(during)))
    yield Figure(f"A late report {BACK} entries back", ms(late), "under 100 ms", late < 0.1)
    yield Figure(f"An undo that overturns the {BACK} since", ms(undo), "under 100 ms", undo < 0.1)
