import json
import sys
from pathlib import Path

import click

from hub.app.commands import UNREADABLE
from hub.app.commands._options import game_argument, json_option
from hub.cues.sound_files import unplayable
from hub.rules import new_game
from hub.rules.game import Findings, Problem
from props.errors import InvalidInputError
from props.gamefile import read_game

ERRORS_FOUND = 1


@click.command("check")
@game_argument
@json_option
def command(game: Path, as_json: bool) -> None:
    """Read a game file, and check that its set-up can be played."""
    try:
        source = read_game(game)
    except InvalidInputError as error:
        if not as_json:
            raise
        faults = [{"code": "unreadable", "message": problem} for problem in error.problems]
        click.echo(json.dumps({"errors": faults, "warnings": []}))
        click.echo(error, err=True)
        sys.exit(UNREADABLE)
    errors, warnings = new_game(source.game).check()
    silent = [Problem("sound_file", message) for message in unplayable(source.game, game.parent)]
    findings = Findings([*errors, *silent], warnings)
    if as_json:
        click.echo(
            json.dumps({kind: [p._asdict() for p in found] for kind, found in findings._asdict().items()})
        )
    else:
        for kind, found in (("error", findings.errors), ("warning", findings.warnings)):
            for problem in found:
                click.echo(f"{source.name}: {kind}: {problem.message} [{problem.code}]")
        if not findings.errors:
            click.echo(f"{source.name}: {source.game.title} is ready to play.")
    sys.exit(ERRORS_FOUND if findings.errors else 0)
