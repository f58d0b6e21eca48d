"""A first game of Ship, for the coming weekend."""

import os
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import available_timezones

import click

from hub.starter import Starter
from props.gamefile.starter import SAFETY, lines_of, sample_players
from props.gamefile.writing import written

FRIDAY = 4


def local_timezone() -> str:
    """Return the name of this machine's time zone, or else "UTC"."""
    linked = str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    names = (os.environ.get("TZ", "").lstrip(":"), linked)
    return next((name for name in names if name in available_timezones()), "UTC")


def starter(title: str, players: int, nodes: int | None, today: date, timezone: str) -> str:
    friday = today + timedelta(days=(FRIDAY - today.weekday()) % 7)
    stats = {"attack": 2, "evade": 2, "hp": 10, "resources": 1}
    cast = {
        player_id: {**player, "cabin": f"A{number}", **stats}
        for number, (player_id, player) in enumerate(sample_players(players).items(), 1)
    }
    stations = ["central", *(f"station-{n}" for n in range(2, (nodes or 0) + 1))][:nodes]
    return f"""\
# A game of Ship. After each change, try it with: pfahler check
format = 1
title = {written(title)}
rules = "ship"
starts = {friday}T18:00:00  # the game's clock counts from here
timezone = {written(timezone)}
locked_until_start = true  # until then, players can only read their sheets
# central_at = "Room 214"  # where the staff's desk is, for tickets and phones
central_hours = ["fri 18:00-24:00", "sat 09:00-24:00", "sun 09:00-11:00"]  # when the safe is staffed
quiet_hours = ["sat 14:00-15:00"]  # no fighting, as during a panel

{SAFETY}
# One line for each Pi. A badge tapped at a station brings its player on-line.
[nodes]
{lines_of({station: {"role": "station"} for station in stations})}
# What a player can obtain with no game master, and the resources that it takes.
[routine]
lantern = 1
"pocket watch" = 3

# To bring the characters in from a spreadsheet: pfahler roster game.toml cast.csv
# A character can also have played_by, email, faction, backstory, goals, secrets and money.
# Tags are enrolled by tapping, on the dashboard. A whole line reads:
# nemo = {{ name = "Nemo", cabin = "C3", attack = 3, evade = 2, hp = 10, resources = 1 }}
[players]
{lines_of(cast)}
# An item is in "person", "room" or one of its owner's bags. Others see what is visible and on the person.
# From a spreadsheet: pfahler roster game.toml items.csv --items
# clue = {{ name = "Torn letter", at = "The saloon" }} has no owner, and goes to whoever finds its card.
# cloak = {{ name = "Cloak", owner = "nemo", in = "room", evade = 1, attributes = "Lined with silk." }}
[items]
sample-cane = {{ name = "Sword cane", owner = "sample-1", in = "person", attack = 2, visible = true }}
sample-bag = {{ name = "Carpet bag", owner = "sample-1", in = "room", bag = true }}
sample-chart = {{ name = "Sea chart", owner = "sample-1", in = "sample-bag", attributes = "Half burnt." }}
"""


def _write(title: str | None, players: int, nodes: int | None, timezone: str | None = None) -> str:
    return starter(
        title or "The crossing of 1886", players, nodes, date.today(), timezone or local_timezone()
    )


STARTER = Starter(
    _write,
    [
        click.Option(
            ["--timezone"], metavar="ZONE", help="For Ship, such as Europe/Paris.  [default: this machine's]"
        )
    ],
)
