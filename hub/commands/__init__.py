"""The `pfahler` command. Each subcommand is the `command` of the module here that has its name."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from props.errors import Trouble

UNREADABLE = 2


class Commands(click.Group):
    """Imports a subcommand only to run it, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(name for _, name, _ in pkgutil.iter_modules(__path__) if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Trouble as trouble:
            click.echo(trouble, err=True)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            click.echo(
                f"{place}{error.strerror or error}. Check the path, its rights and the disk.", err=True
            )
        sys.exit(UNREADABLE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pfahler", prog_name="pfahler")
def main() -> None:
    """Pfahler, the open referee for live-action games. To see it play: pfahler demo"""
