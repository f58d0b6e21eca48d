"""Finding the installed games, through the entry-point group `pfahler.games`."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Protocol, runtime_checkable

from props.errors import InvalidInputError, PfahlerError, quoted, suggestion

GROUP = "pfahler.games"


class BrokenGameError(PfahlerError):
    """An installed game, or one of its parts, cannot be loaded."""

    def __init__(self, name: str, cause: object) -> None:
        super().__init__(
            f"The game {quoted(name)} is installed, but cannot be loaded: {cause}. "
            "Install its package again, or tell its author."
        )


@runtime_checkable
class FileSpec(Protocol):
    """The part of a `GameSpec` that reading a game file needs."""

    @property
    def model(self) -> Any: ...

    @property
    def codes(self) -> Any: ...


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    return {point.name.lower(): point for point in sorted(entry_points(group=GROUP), key=lambda it: it.name)}


def names() -> list[str]:
    """Return the `rules` of every installed game. No game is imported."""
    return list(_entry_points())


@cache
def load(name: str) -> FileSpec:
    """Import one game. Raises InvalidInputError if it is not installed, and BrokenGameError if it fails."""
    point = _entry_points().get(name)
    if point is None:
        raise InvalidInputError(unknown_game(name))
    try:
        spec = point.load()
    except Exception as error:
        raise BrokenGameError(name, f"{type(error).__name__}: {error}") from error
    if not isinstance(spec, FileSpec):
        raise BrokenGameError(name, f"{point.value} is not a GameSpec")
    return spec


def working() -> dict[str, FileSpec]:
    """Import every game, and leave out those that fail."""
    found = {}
    for name in names():
        try:
            found[name] = load(name)
        except BrokenGameError:
            continue
    return found


def unknown_game(name: str) -> str:
    """Return the message for rules that no installed game has."""
    advice = suggestion(name, names())
    if advice.startswith("Did"):
        return f"{quoted(name)} is not a known game. {advice}"
    return f"{quoted(name)} is not a known game. {advice} Or install the package that brings it."
