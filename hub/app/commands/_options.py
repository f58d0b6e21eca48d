"""The arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from props.protocol import DEFAULT_PREFIX

game_argument = click.argument("game", type=click.Path(path_type=Path))

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="pfahler-data",
    show_default=True,
    metavar="DIR",
    help="Where the journal, passwords and printed codes are kept.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")

prefix_option = click.option(
    "--prefix", default=DEFAULT_PREFIX, show_default=True, help="The first level of every MQTT topic."
)


def rules_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--rules`, which takes any installed game."""
    from hub.games import DEFAULT_RULES
    from props.gamefile.registry import names

    choice = click.Choice(names(), case_sensitive=False)
    return click.option("--rules", type=choice, default=DEFAULT_RULES, show_default=True)(command)
