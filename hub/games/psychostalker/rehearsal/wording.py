"""A rehearsal's report as plain text."""

import textwrap
from collections.abc import Iterator
from typing import Any

from hub.rules.verdict import sentence

WIDTH = 96
LONGEST_BAR = 40
MOST_PLACES = 5


def lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"{report['title']}: {report['games']:,} simulated games, seed {report['seed']}."
    yield report["caution"]
    yield "\nWho wins (with a 95% interval)"
    yield _share("The victims", report["wins"]["victims"])
    yield _share("The stalker", report["wins"]["stalker"])
    yield _share("Nobody: stuck", report["stuck"])
    if stranded := report["stranded"]["games"]:
        yield f"  In {stranded:,} of the games, a prop ended up out of the victims' reach."
    if report["length_s"]:
        yield f"\nA game lasts {spread(report['length_s'])}"
        yield from _bars(report["lengths"])
    first_out = report["first_escape_s"]
    yield f"\nThe first victim is out after {spread(first_out)}" if first_out else "\nNobody ever got out."
    if report["deadliest"]:
        yield "\nThe deadliest places"
    for place in report["deadliest"][:MOST_PLACES]:
        yield f"  {place['share']:4.0%} of deaths  {sentence(place['name'])}"
    yield "\nWhat is assumed"
    for assumption in report["assumptions"]:
        yield textwrap.fill(assumption, WIDTH, initial_indent="  - ", subsequent_indent="    ")


def spread(seconds: dict[str, int]) -> str:
    median, low, high = (round(seconds[name] / 60) for name in ("median", "p10", "p90"))
    return f"about {median} min, and {low} to {high} min in 8 games of 10."


def _share(label: str, share: dict[str, float]) -> str:
    return f"  {label:14}{share['share']:5.0%}  ({share['low']:.1%} to {share['high']:.1%})"


def _bars(histogram: list[dict[str, int]]) -> Iterator[str]:
    most = max(bar["games"] for bar in histogram)
    for bar in histogram:
        span = f"{bar['from_s'] // 60}-{bar['to_s'] // 60} min"
        yield f"  {span:>12} {bar['games']:5} {'#' * round(LONGEST_BAR * bar['games'] / most)}".rstrip()
