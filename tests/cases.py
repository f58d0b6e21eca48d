"""Rule cases: short games written as text, and played in this process through the referee's replay.

game small.toml                        the game, in tests/games, for the cases below
+ NAME                                 begins a prelude
== what the case shows                 begins a case
use NAME                               plays a prelude
12.5 tap node=wand tag=ana -> taken    a time, an action, its fields (JSON or bare words), and the code
                                       of its final verdict: `!code` if refused. Fields may follow.
? doors.door-101.locked = false        a value in the final state; `alerts` is their sorted, distinct codes

A test module needs only `@each_case(path)` on a test that calls `case.check()`.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

from hub.referee.replay import Replay
from props.gamefile import read_game

GAMES = Path(__file__).parent / "games"
ABSENT = "(absent)"
FIELD = re.compile(r"([a-z_]+)=(.*?)(?=\s+[a-z_]+=|$)")


@cache
def game_file(name):
    return read_game(GAMES / name).game


@dataclass
class Case:
    title: str
    game: str
    lines: list[str] = field(default_factory=list)

    @property
    def steps(self):
        return [line for line in self.lines if not line.startswith("?")]

    def inputs(self):
        """The inputs, each with its `t`, in the order of arrival."""
        return [_input(step.rpartition(" -> ")[0]) for step in self.steps]

    def faults(self):
        """Each line that does not hold, with what happened instead."""
        replay = Replay(game_file(self.game))
        replay.play("\n".join(map(json.dumps, self.inputs())), self.title)
        result = json.loads(json.dumps(replay.result()))
        faults = []
        for step, verdict in zip(self.steps, result["verdicts"], strict=True):
            wanted = _verdict(step.rpartition(" -> ")[2])
            if any(verdict.get(key, ABSENT) != value for key, value in wanted.items()):
                faults.append(f"{step}, but it was {verdict}")
        for line in self.lines:
            if line.startswith("?"):
                path, _, wanted = line[1:].partition("=")
                if (found := _find(result["state"], path.strip())) != _value(wanted.strip()):
                    faults.append(f"{line}, but it was {json.dumps(found)}")
        return faults

    def check(self):
        if faults := self.faults():
            pytest.fail("\n".join([self.title, *faults]), pytrace=False)


def read_cases(path):
    cases, preludes, game, lines = [], {}, None, []
    for written in Path(path).read_text(encoding="utf-8").splitlines():
        first, _, rest = (line := written.strip()).partition(" ")
        if first == "game":
            game = rest
        elif first == "+":
            lines = preludes[rest] = []
        elif first == "==":
            cases.append(Case(rest, game))
            lines = cases[-1].lines
        elif first == "use":
            lines += preludes[rest]
        elif line and not line.startswith("#"):
            lines.append(line)
    assert cases, f"{path} holds no case"
    return cases


def each_case(*paths):
    """Run a test once for each case in these files, as its argument `case`."""
    cases = [case for path in paths for case in read_cases(path)]
    return pytest.mark.parametrize("case", cases, ids=[case.title for case in cases])


def _value(written):
    try:
        return json.loads(written)
    except ValueError:
        return written


def _fields(written):
    return {name: _value(value) for name, value in FIELD.findall(written)}


def _input(written):
    t, do, *_ = written.split()
    return {"t": float(t), "do": do, **_fields(written)}


def _verdict(written):
    code = written.split()[0]
    return {"ok": not code.startswith("!"), "code": code.removeprefix("!"), **_fields(written)}


def _find(state, path):
    if path == "alerts":
        return sorted({alert["code"] for alert in state["alerts"]})
    for key in path.split("."):
        if not isinstance(state, dict) or key not in state:
            return ABSENT
        state = state[key]
    return state
