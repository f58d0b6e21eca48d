"""A first room, which can be won as it is, for as many nodes as the organiser has."""

from importlib.resources import files

import click

from hub.starter import Starter
from props.errors import InvalidInputError
from props.gamefile.edits import rewrite
from props.gamefile.starter import SAFETY, lines_of
from props.gamefile.writing import written

USUAL_NODES = 2
MOST_IDOLS = 3
SAMPLES = {"idols": "sample.toml", "lighthouse": "lighthouse.toml"}


def starter(
    title: str | None, players: int, nodes: int | None, minutes: int | None = None, sample: str | None = None
) -> str:
    """Return the text of the file. A room has one team, so it lists no players."""
    if sample is None:
        return _first_room(title, nodes, minutes or 60)
    if nodes is not None:
        raise InvalidInputError("A sample has its own nodes. Leave out --nodes or --sample.")
    text = files("hub.games.puzzles").joinpath(SAMPLES[sample]).read_text(encoding="utf-8")
    changes = {"title": title, "limit_s": minutes and minutes * 60}
    return rewrite(text, {key: value for key, value in changes.items() if value})


def empty_room(title: str) -> str:
    """Return the text of a room with no puzzles yet, for the editor to fill."""
    return _heading(title, 60)


def _heading(title: str | None, minutes: int) -> str:
    return f"""\
# A room of Puzzles. After each change, try it with: pfahler check
format = 1
title = {written(title or "The locked room")}
rules = "puzzles"
limit_s = {minutes * 60}  # the seconds of play allowed
hint_penalty_s = 60  # added to the score for each hint

{SAFETY}"""


def _first_room(title: str | None, nodes: int | None, minutes: int) -> str:
    count = USUAL_NODES if nodes is None else nodes
    stations = [*(f"pedestal-{n}" for n in range(1, count)), "chest"][:count]
    pedestals = (stations[:-1] or stations)[:MOST_IDOLS]
    put = {node: f"idol-{n}" for n, node in enumerate(pedestals, 1)}
    return f"""\
{_heading(title, minutes)}
# The TV in the room. For a picture of your own, put it beside this file and add: picture = "room.jpg"
[screen]
intro = "The door has closed behind you."
won = "You are free!"

# One line for each node: a reader, with any button, switch and relay.
[nodes]
{lines_of({station: {"role": "station"} for station in stations})}
# The things that wear tags, which are enrolled by tapping. "home" is for the reset list.
[props]
{lines_of({idol: {"home": "wherever you hide it"} for idol in put.values()})}
# A puzzle's kind is place, switches, sequence, collect, code or manual.
[puzzles.riddle]
name = "The riddle"
kind = "code"
answers = ["shadow", "a shadow", "my shadow"]
clue = "I follow you all day, and am gone when you need me at night."
hints = ["You have one too.", "Stand in front of the lamp, and look behind you."]

{_idols(put) if put else _SONG}"""


def _idols(put: dict[str, str]) -> str:
    return f"""\
[puzzles.idols]
name = "The idols"
kind = "place"
after = ["riddle"]
put = {written(put)}
hints = ["Each idol has a place of its own."]

# A relay is for a lamp, a magnet or a box's latch. Never use one on a door that people pass through.
[outputs]
latch = {{ until = "idols", node = "chest" }}
"""


_SONG = """\
[puzzles.song]
name = "The song"
kind = "manual"  # the game master says when it is solved
after = ["riddle"]
clue = "The door opens only for a choir."
"""

STARTER = Starter(
    starter,
    [
        click.Option(
            ["--minutes"],
            type=click.IntRange(1, 10_000),
            metavar="N",
            help="For Puzzles: the time limit.  [default: 60]",
        ),
        click.Option(
            ["--sample"],
            type=click.Choice(list(SAMPLES), case_sensitive=False),
            help="For Puzzles: begin with a copy of this room.",
        ),
    ],
)
