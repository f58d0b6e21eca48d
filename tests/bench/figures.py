"""A measured figure, beside its target."""

import time
from typing import NamedTuple


class Figure(NamedTuple):
    measure: str
    result: str
    target: str = ""
    holds: bool | None = None

    def __str__(self):
        verdict = {True: "met", False: "**missed**", None: ""}[self.holds]
        return f"| {self.measure} | {self.result} | {self.target} | {verdict} |"


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def ms(seconds):
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1}f} ms"


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def megabytes(process):
    return process.memory_info().rss / 1e6


def within(target, measure, seconds, base, base_name):
    """A time that may be at most `target` times another."""
    result = f"{seconds / base:.2f} × {base_name} ({ms(seconds)})"
    return Figure(measure, result, f"at most {target} ×", seconds <= target * base)
