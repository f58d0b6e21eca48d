"""Deciding a file of inputs, with no broker, no disk and no waiting."""

from collections.abc import Iterator, Sequence
from math import isfinite
from operator import attrgetter
from random import Random
from typing import Any

from hub.referee.inputs import parse_input
from hub.referee.timeline import Timeline
from hub.rules import new_game
from hub.rules.verdict import Input
from hub.storage.entry import Entry
from props.errors import InvalidInputError, quoted
from props.gamefile import GameFile

MAX_BYTES = 150 * 10**6
MAX_LINES = 1_000_000
MAX_T = 1e10
# A file in reverse order takes the square of its length, so going back has a budget.
GOING_BACK = 200_000
GOING_BACK_A_LINE = 100


class Replay:
    def __init__(self, file: GameFile, dice: Random | None = None) -> None:
        self.game = new_game(file)
        self._timeline = Timeline(self.game, dice or Random(0))
        self._last_line = 0
        self._budget = GOING_BACK

    @property
    def entries(self) -> list[Entry]:
        """In the order of arrival, with their verdicts as they now stand."""
        return sorted(self._timeline.recent, key=attrgetter("line"))

    def add(self, t: float, given: Input) -> Entry:
        self._timeline.read(given)
        return self._decide([Entry(self._last_line + 1, t, given)])[0]

    def play(self, text: str, name: str) -> None:
        """Decide JSON lines. The first that cannot be read stops it."""
        if text.count("\n") > MAX_LINES:
            raise InvalidInputError(
                f"{name}: it has over {MAX_LINES:,} lines, which is the limit. Split it by round."
            )
        batch: list[Entry] = []
        for line, written in _lines(text):
            try:
                entry = self._parse(line, written)
                if batch and not _joins(batch[-1], entry):
                    self._decide(batch)
                    batch = []
                self._timeline.read(entry.input)
                batch.append(entry._replace(together=False))
            except InvalidInputError as error:
                raise InvalidInputError(
                    *(f"{name}: line {line}: {problem}" for problem in error.problems)
                ) from None
        if batch:
            self._decide(batch)

    def result(self) -> dict[str, Any]:
        verdicts = [{**entry.verdict.as_json(), "line": entry.line} for entry in self.entries]
        return {"verdicts": verdicts, "state": self.game.state()}

    def _parse(self, line: int, written: str) -> Entry:
        if self._budget < 0:
            raise InvalidInputError(
                "too many lines before this one are far out of order. Sort the file by t."
            )
        given = parse_input(written)
        if "t" not in given:
            raise InvalidInputError('it needs "t", its time in seconds, as in {"t": 0, "do": "start"}.')
        t = given.pop("t")
        earliest = -MAX_T if self.game.epoch else 0
        if type(t) not in (int, float) or not (earliest <= t <= MAX_T and isfinite(t)):
            raise InvalidInputError(
                f"t: {quoted(t)} is no time. Write a number of seconds from 0 on, with no quotes."
            )
        return Entry(line, float(t), given, together=given.pop("together", False) is True)

    def _decide(self, batch: Sequence[Entry]) -> list[Entry]:
        revision = self._timeline.add(batch)
        self._last_line = batch[-1].line
        self._budget += GOING_BACK_A_LINE * len(batch) - len(revision.before)
        return revision.new


def _lines(text: str) -> Iterator[tuple[int, str]]:
    # Not splitlines(): a letter may hold U+2028, which ends no JSON line.
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _joins(last: Entry, entry: Entry) -> bool:
    return entry.together and entry.t >= last.t and "undo" not in (last.input["do"], entry.input.get("do"))
