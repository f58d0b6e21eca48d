import json
import sys
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from random import Random

import click

from hub.app.commands._options import game_argument, json_option
from hub.referee.replay import MAX_BYTES, Replay
from hub.rules.shared import alerts
from hub.rules.telling import clock, tell
from props.errors import InvalidInputError
from props.gamefile import read_game
from props.text import decode_text, read_text


@click.command("replay")
@game_argument
@click.argument("inputs", type=click.Path(path_type=Path, allow_dash=True))
@json_option
def command(game: Path, inputs: Path, as_json: bool) -> None:
    """Decide a file of inputs, one JSON object a line (- for standard input), and tell what happens."""
    file = read_game(game).game
    name, text = _standard_input() if str(inputs) == "-" else (str(inputs), read_text(inputs, MAX_BYTES))
    # Dice that the file leaves out fall the same way each time that it is replayed.
    replay = Replay(file, Random(text))
    replay.play(text, name)
    click.echo(json.dumps(replay.result()) if as_json else "\n".join(map(_printable, _story(replay))))


def _standard_input() -> tuple[str, str]:
    name, content = "standard input", sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InvalidInputError(
            f"{name}: it is over {MAX_BYTES // 10**6} MB, which is the limit. Split it by round."
        )
    return name, decode_text(content, name)


def _story(replay: Replay) -> Iterator[str]:
    game = replay.game
    yield game.setup.title
    for entry in sorted(replay.entries, key=attrgetter("order")):
        verdict = entry.verdict
        told = verdict.message if verdict.ok else f"{tell(game, entry.input)}. {verdict.message}"
        yield f"{clock(entry.t):>8}  {told} (line {entry.line})"
    yield game.standing()
    for alert in alerts(game):
        yield f"Alert: {alert['message']}"


def _printable(line: str) -> str:
    """Return the line without control characters, so that a name cannot move the terminal's cursor."""
    return "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in line)
