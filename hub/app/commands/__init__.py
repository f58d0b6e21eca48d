"""The `pfahler` command. Each subcommand is the `command` of the module here that has its name,
or one that an installed game brings.
"""

import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from props.errors import PfahlerError, quoted, suggestion

if TYPE_CHECKING:
    from hub.games import GameSpec

UNREADABLE = 2


class Commands(click.Group):
    """Imports a subcommand only to run it, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_built_in(), *_brought_by_games()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command | None = None
        if cmd_name in _built_in():
            command = import_module(f"{__name__}.{cmd_name}").command
        elif spec := _brought_by_games().get(cmd_name):
            try:
                command = spec.command(cmd_name)
            except PfahlerError as error:
                click.echo(error, err=True)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if (
            args[0] not in _built_in()
            and args[0] not in (names := self.list_commands(ctx))
            and not ctx.resilient_parsing
        ):
            ctx.fail(f"There is no command {quoted(args[0])}. {suggestion(args[0], names)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        _print_any_name()
        try:
            return super().invoke(ctx)
        except PfahlerError as error:
            click.echo(error, err=True)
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


def _built_in() -> list[str]:
    return [name for _, name, _ in pkgutil.iter_modules(__path__) if not name.startswith("_")]


def _brought_by_games() -> dict[str, "GameSpec"]:
    from hub.games import installed

    return {name: spec for spec in installed().values() for name in spec.commands}


def _print_any_name() -> None:
    """Files and pipes get UTF-8, also on Windows. A terminal shows what it can."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pfahler", prog_name="pfahler")
def main() -> None:
    """Pfahler, the open referee for live-action games. To see it play: pfahler demo"""
