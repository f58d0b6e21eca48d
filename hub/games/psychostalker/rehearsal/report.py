"""What many simulated games add up to."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, quantiles
from typing import Any, NamedTuple

from hub.games.psychostalker.model import Chase
from hub.games.psychostalker.players.habits import ASSUMPTIONS

CAUTION = "These are simulated players. Use the figures to compare set-ups, not to foretell a round."
Z_95 = NormalDist().inv_cdf(0.975)
MOST_BARS = 12
BAR_MINUTES = (1, 2, 5, 10, 15, 20)


class Outcome(NamedTuple):
    winner: str | None
    """None if the game was stuck."""
    seconds: float
    first_escape_s: float | None
    deaths: list[str]
    """The place of each."""
    stranded: bool


def report(setup: Chase, seed: int, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Sum up one or more outcomes, in the form that `pfahler rehearse --json` prints."""
    games, winners = len(outcomes), Counter(outcome.winner for outcome in outcomes)
    lengths = [outcome.seconds for outcome in outcomes if outcome.winner]
    return {
        "title": setup.title,
        "games": games,
        "seed": seed,
        "caution": CAUTION,
        "wins": {side: _share(winners[side], games) for side in ("victims", "stalker")},
        "stuck": _share(winners[None], games),
        "stranded": _share(sum(outcome.stranded for outcome in outcomes), games),
        "length_s": _spread(lengths),
        "median_length_s": _median_interval(lengths),
        "lengths": _histogram(lengths),
        "first_escape_s": _spread([o.first_escape_s for o in outcomes if o.first_escape_s is not None]),
        "deadliest": _deadliest(setup, outcomes),
        "assumptions": list(ASSUMPTIONS),
    }


def _share(count: int, games: int) -> dict[str, float]:
    """A count's share of the games, with Wilson's 95% interval, which stays sound near none and all."""
    share, pull = count / games, Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(0.0, middle - reach), min(1.0, middle + reach)
    return {"games": count, "share": round(share, 4), "low": round(low, 4), "high": round(high, 4)}


def _spread(seconds: Sequence[float]) -> dict[str, int] | None:
    if not seconds:
        return None
    tenths = quantiles(seconds, n=10, method="inclusive") if len(seconds) > 1 else list(seconds) * 9
    spread = {
        "min": min(seconds),
        "p10": tenths[0],
        "median": tenths[4],
        "p90": tenths[8],
        "max": max(seconds),
    }
    return {name: round(value) for name, value in spread.items()}


def _median_interval(seconds: Sequence[float]) -> dict[str, int] | None:
    """Return a 95% interval for the median, from the ranks alone."""
    if not seconds:
        return None
    ordered = sorted(seconds)
    rank = max(0, int((len(ordered) - Z_95 * sqrt(len(ordered))) / 2) - 1)
    return {"low": round(ordered[rank]), "high": round(ordered[-1 - rank])}


def _histogram(seconds: Sequence[float]) -> list[dict[str, int]]:
    """Count the games by length. The last bar takes in all long ones, or they would squeeze the rest."""
    if not seconds:
        return []
    usual = sorted(seconds)[int(0.97 * len(seconds))]
    width = 60 * next((m for m in BAR_MINUTES if usual < MOST_BARS * m * 60), BAR_MINUTES[-1])
    counts = Counter(min(int(length // width), MOST_BARS - 1) for length in seconds)
    bars = [
        {"from_s": n * width, "to_s": (n + 1) * width, "games": counts[n]} for n in range(max(counts) + 1)
    ]
    bars[-1]["to_s"] = (int(max(seconds) // width) + 1) * width
    return bars


def _deadliest(setup: Chase, outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    deaths = Counter(place for outcome in outcomes for place in outcome.deaths)
    return [
        {
            "place": place,
            "name": setup.name_of(place, "places"),
            "deaths": count,
            "share": round(count / deaths.total(), 4),
        }
        for place, count in sorted(deaths.items(), key=lambda pair: (-pair[1], pair[0]))
    ]
