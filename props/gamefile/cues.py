"""Cues: sound, light and MQTT messages that the game file ties to what happens."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from props.gamefile.fields import Problem, Table

if TYPE_CHECKING:
    from props.gamefile.base import GameFile


class Cue(Table):
    """One entry of `[cues]`."""


def problems(game: "GameFile") -> Iterator[Problem]:
    """What is wrong with the cues, beyond the shape of each."""
    yield from ()
