import json

import click

from hub.app.commands._options import rules_option
from props.gamefile.schema import file_schema


@click.command("schema")
@rules_option
def command(rules: str) -> None:
    """Print the JSON Schema of a game's files, for a text editor to complete them."""
    click.echo(json.dumps(file_schema(rules), indent=2))
