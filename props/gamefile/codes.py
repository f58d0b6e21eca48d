"""The verdicts and alerts of each game, so that a file that names one can be checked without the rules."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal


@cache
def codes(rules: str, kind: Literal["verdicts", "alerts"]) -> tuple[str, ...]:
    games = tomllib.loads(files(__package__).joinpath("codes.toml").read_text())
    return tuple(sorted({*games["every-game"][kind].split(), *games[rules][kind].split()}))
