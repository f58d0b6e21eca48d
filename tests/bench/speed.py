"""One tap, and a burst: the hub beside the floor and Node-RED, turn and turn about on one broker."""

import time
from contextlib import ExitStack
from statistics import median

from tests.bench import rivals
from tests.bench.figures import Figure, ms
from tests.bench.load import Load
from tests.bench.venue import fifty_nodes_taps, one_players_taps, write_venue

GAP_S = 0.02
PLAYED = {"unlocked", "passed", "who", "taken", "locked"}


def time_taps(broker, games, rounds, gap_s=0.0, a_round=25):
    """For each prefix, the seconds that one player's taps took. The first round only warms up."""
    took = {prefix: [] for prefix in games}
    with ExitStack() as stack:
        loads = {p: stack.enter_context(Load(broker.port, p, ["door-204", "station-2"])) for p in games}
        taps = {prefix: one_players_taps(game) for prefix, game in games.items()}
        for turn in range(rounds + 1):
            for prefix, load in loads.items():
                for _ in range(a_round):
                    seconds = load.one(*next(taps[prefix]))
                    took[prefix] += [seconds] if turn else []
                    if gap_s:
                        time.sleep(gap_s)
        for prefix, load in loads.items():
            assert not prefix.startswith("hub") or set(load.codes) == PLAYED, load.codes
    return took


def latency(broker, folder, scale):
    game = write_venue(folder / "sample.toml")
    with (
        rivals.hub(broker, "hub", folder, folder / "sample.toml"),
        rivals.responder(broker, "floor", folder, stores=True),
        rivals.node_red(broker, "stock", folder, game, nagle=True),
        rivals.node_red(broker, "tuned", folder, game, nagle=False),
    ):
        took = time_taps(broker, dict.fromkeys(["hub", "floor", "stock", "tuned"], game), scale(40))
        rested = time_taps(broker, dict.fromkeys(["hub", "floor"], game), scale(20), GAP_S)
    hub, floor, stock, tuned = map(median, took.values())
    yield Figure("Report to verdict, median, stored first", ms(hub))
    yield Figure(
        "… against the floor", f"{hub / floor:.2f} × its {ms(floor)}", "at most 1.5 ×", hub <= 1.5 * floor
    )
    peer = f"Node-RED {rivals.node_red_version()} as installed"
    yield Figure(
        f"… against {peer}", f"{stock / hub:.0f} × quicker than its {ms(stock)}", "20 ×", stock >= 20 * hub
    )
    yield Figure("… against Node-RED with Nagle off, storing nothing", f"{hub / tuned:.2f} × its {ms(tuned)}")
    hub, floor = map(median, rested.values())
    yield Figure(
        f"… with {ms(GAP_S)} of rest before each tap",
        f"{ms(hub)}, {hub / floor:.2f} × the floor's {ms(floor)}",
        "at most 1.15 ×",
        hub <= 1.15 * floor,
    )


def burst(broker, folder, scale):
    game = write_venue(folder / "large.toml", wings=10)
    rates = {prefix: [] for prefix in ("hub", "bare", "tuned", "echo")}
    with ExitStack() as stack:
        hub = stack.enter_context(rivals.hub(broker, "hub", folder, folder / "large.toml"))
        stack.enter_context(rivals.responder(broker, "bare", folder, stores=False))
        stack.enter_context(rivals.node_red(broker, "tuned", folder, game, nagle=False))
        taps = {prefix: fifty_nodes_taps(game) for prefix in rates}
        loads = {prefix: stack.enter_context(Load(broker.port, prefix, taps[prefix])) for prefix in rates}
        for _ in range(scale(10) + 1):
            for prefix, load in loads.items():
                # With no responder, the broker hands each report straight back: the generator's own limit.
                rates[prefix].append(
                    load.burst(taps[prefix], 100, "verdict" if prefix == "echo" else "report")
                )
        assert hub.state()["last_line"] == loads["hub"].codes.total() + 1
    ours, bare, tuned, echo = (median(each[1:]) for each in rates.values())
    yield Figure("Burst from 50 nodes", f"{ours:,.0f} taps/s")
    result = f"{ours / bare:.2f} × its {bare:,.0f}"
    yield Figure("… against a paho responder that stores nothing", result, "at least 0.5 ×", ours >= bare / 2)
    yield Figure(
        "… against Node-RED with Nagle off",
        f"{ours / tuned:.2f} × its {tuned:,.0f}",
        "at least 1 ×",
        ours >= tuned,
    )
    yield Figure("… the load generator and the broker alone", f"{echo:,.0f} taps/s")
