"""How a game, or a package in this folder, adds pages, tabs and panels.

A package here that exports a `PLUGIN` serves every game. A game's own is the `web` part of its `GameSpec`.
"""

import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue

from hub.rules.verdict import Input
from props.gamefile.fields import Document

if TYPE_CHECKING:
    from hub.web.page import Page

STAFF = ("gm", "host")


@dataclass(frozen=True)
class Tab:
    """A link in the menu. Its route must still check the role for itself."""

    label: str
    endpoint: str
    roles: Sequence[str] = ("gm",)
    order: int = 50
    when: Callable[["Page"], object] = lambda _: True
    count: Callable[["Page"], int] = lambda _: 0


@dataclass(frozen=True)
class Panel:
    """A template shown on somebody else's page, wherever that says `panels(slot)`."""

    slot: str
    template: str
    context: Callable[["Page"], Mapping[str, Any] | None] = lambda _: {}
    """What the template needs, or None to leave the panel out."""
    roles: Sequence[str] = ("gm",)
    order: int = 50


@dataclass(frozen=True, kw_only=True)
class Plugin:
    blueprint: Blueprint
    tabs: Sequence[Tab] = ()
    panels: Sequence[Panel] = ()
    assets: Sequence[str] = ()
    """Style sheets and scripts in the blueprint's static folder, for every page."""


class NextRound(NamedTuple):
    patch: Document
    """How its set-up differs from this round's."""
    notes: Sequence[str] = ()
    go: str = "/"


@dataclass(frozen=True, kw_only=True)
class GamePlugin(Plugin):
    home: Callable[["Page"], ResponseReturnValue]
    """The page at `/`, for each role."""
    scan: Callable[["Page", str, str], ResponseReturnValue]
    """The page of a printed code, given the thing that bears it (`props/key-gold`) and the code."""
    next_round: Callable[["Page", Input], NextRound] = lambda _page, _form: NextRound({})
    """Given the "New round" form, which holds the fields of the panels in the slot `round`."""
    node_roles: Callable[["Page", str], Sequence[tuple[str, Document]]] = lambda _page, _node: [
        ("a station", {"role": "station"})
    ]
    """What a new node could be adopted as, the likeliest first: in words, and as its table in the file."""


def blueprint_for(module: str) -> Blueprint:
    """Return a blueprint for the `templates/` and `static/` folders beside a module. Pass `__name__`.

    It is named after the module's top-level package, or within Pfahler after its folder in `hub/web/` or
    `hub/games/`. Its static files are served under `/static/NAME/`.
    """
    parts = module.split(".")
    name = parts[2] if parts[0] == "hub" and len(parts) > 2 else parts[0]
    return Blueprint(
        name, module, template_folder="templates", static_folder="static", static_url_path=f"/static/{name}"
    )


def shared_plugins() -> Iterator[Plugin]:
    """Yield the plug-ins of the packages in this folder."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.ispkg:
            plugin = getattr(import_module(f"{__package__}.{module.name}"), "PLUGIN", None)
            if plugin and not isinstance(plugin, GamePlugin):
                yield plugin
