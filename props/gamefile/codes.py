"""The codes of a game's verdicts and alerts, by which a cue in a game file is checked."""

import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, Self

from props.gamefile import registry


class Codes(NamedTuple):
    """The verdicts and alerts that a game can give, besides those that every game has."""

    verdicts: Collection[str] = ()
    alerts: Collection[str] = ()

    @classmethod
    def read(cls, package: str) -> Self:
        """Read a package's `codes.toml`, in which each list is one string of words."""
        lists = tomllib.loads(files(package).joinpath("codes.toml").read_text(encoding="utf-8"))
        return cls(**{kind: tuple(words.split()) for kind, words in lists.items()})


@cache
def codes(rules: str, kind: Literal["verdicts", "alerts"]) -> tuple[str, ...]:
    """Return the codes of one kind that every game has, and those that this game lists."""
    own = _own(rules) or Codes()
    return tuple(sorted({*getattr(Codes.read("props.gamefile"), kind), *getattr(own, kind)}))


def lists_its_codes(rules: str) -> bool:
    """Return whether `codes` is complete. If not, a cue may name any code."""
    return _own(rules) is not None


def _own(rules: str) -> Codes | None:
    own: Codes | None = registry.load(rules).codes
    return own
