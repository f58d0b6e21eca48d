"""The first file of a new game, and the one that a game gets if it brings no starter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import click

from hub.rules.spec import spec_of
from props.gamefile.starter import SAFETY, lines_of, sample_players
from props.gamefile.writing import written

USUAL_STATIONS = 3


@dataclass(frozen=True)
class Starter:
    """How `pfahler new` and the editor begin a game."""

    write: Callable[..., str]
    """Called as `write(title, players, nodes, **options)`, and returns the text of a game file.

    `title` and the number of `nodes` may be None. `players` is how many sample players to write. Each option
    must have a default.
    """
    options: Sequence[click.Option] = ()
    """The game's own options for `pfahler new`."""


def starter_of(rules: str) -> Starter:
    """Return the game's own starter, or one that writes a title, stations and players."""
    return spec_of(rules).part("starter") or Starter(partial(_plain_file, rules))


def _plain_file(rules: str, title: str | None, players: int, nodes: int | None) -> str:
    name = spec_of(rules).title or rules.capitalize()
    count = USUAL_STATIONS if nodes is None else nodes
    return f"""\
# After each change, try this file with: pfahler check
format = 1
title = {written(title or name)}
rules = {written(rules)}

{SAFETY}
# One line for each node.
[nodes]
{lines_of({f"station-{n}": {"role": "station"} for n in range(1, count + 1)})}
# To bring the players in from a spreadsheet: pfahler roster
# Tags are enrolled by tapping, on the dashboard.
[players]
{lines_of(sample_players(players))}"""
