"""A test kit for any game: undo, late reports, a restart, the secrecy of views, and calls for help.

Each of `CHECKS` takes a `Script`, and raises `CheckFailedError` with what went wrong. It needs no test
framework, broker or browser.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from hub.referee.live import Referee
from hub.referee.replay import Replay
from hub.referee.transaction import Arrival
from hub.rules import new_game
from hub.rules.game import Game
from hub.rules.lights import light
from hub.rules.verdict import Input
from hub.rules.viewer import SCREEN, ForbiddenError, Viewer
from hub.storage import history
from hub.storage.entry import Entry
from hub.storage.rounds import Rounds
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import Source, read_game
from props.gamefile.edits import diff

__all__ = ["CHECKS", "CheckFailedError", "Script"]

KEEP_IN_TABLES = "Keep all state in tables, take the time from game.t, and roll dice in prepare."
FOR_STAFF: Sequence[Input] = ({"do": "end"}, {"do": "all_clear"}, {"do": "edit", "patch": {}})


class CheckFailedError(PfahlerError, AssertionError):
    """A game breaks one of the promises that every game must keep."""


@dataclass(frozen=True)
class Script:
    """A game, and some play of it."""

    source: Source
    inputs: Sequence[Input]
    """In the order of time, each with its `t`, as `pfahler replay` reads them."""
    secrets: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Texts that no view may hold, each with the ids of the players who may see it."""

    @classmethod
    def read(cls, game: Path, inputs: Path, secrets: Mapping[str, Collection[str]] | None = None) -> Self:
        """Read a game file, and a file of inputs as `pfahler export` writes it."""
        lines = inputs.read_text(encoding="utf-8-sig").split("\n")
        return cls(read_game(game), [json.loads(line) for line in lines if line.strip()], secrets or {})


def undo(script: Script) -> None:
    """Undoing any line leaves the game as if that line had never been sent."""
    for line in range(1, len(script.inputs) + 1):
        replay = _played(script, script.inputs)
        if replay.add(replay.game.t, {"do": "undo", "line": line}).verdict.ok:
            _same(replay.game, _in_order(script, replay.entries), f"After an undo of line {line}")


def late_reports(script: Script) -> None:
    """Any input that arrives last counts as it would have in its place."""
    for index, late in enumerate(script.inputs):
        try:
            replay = _played(script, [*script.inputs[:index], *script.inputs[index + 1 :], late])
        except InvalidInputError:
            continue  # A later input names something that this one makes.
        _same(replay.game, _in_order(script, replay.entries), f"With line {index + 1} arriving last")


def restart(script: Script) -> None:
    """After any input, the game that is read back from its journal is the game that was played."""
    with TemporaryDirectory() as folder, closing(Rounds(Path(folder)).begin(script.source)) as journal:
        referee = Referee(journal)
        for given in script.inputs:
            (entry,) = referee.decide([Arrival(given["t"], _without_time(given), "gm")])
            reopened = referee.query_journal(history.reopen)
            referee.query(partial(_same, reopened, when=f"After a restart at line {entry.line}"))


def secrecy(script: Script) -> None:
    """No view holds a tag's UID or another's secret, and no player may act as staff."""
    for entry, game in _steps(script):
        secrets = {**dict.fromkeys(game.setup.tag_owners, ()), **script.secrets}
        for viewer in _viewers(game):
            shown = json.dumps(game.view(viewer), ensure_ascii=False)
            for secret, allowed in secrets.items() if not game.sees_all(viewer) else ():
                if json.dumps(secret, ensure_ascii=False)[1:-1] in shown and viewer.player not in allowed:
                    raise CheckFailedError(
                        f"After line {entry.line}, the view of {viewer} holds {secret!r}. "
                        "Build a view from what its viewer may see."
                    )
            for given in FOR_STAFF:
                if _may(game, viewer, given):
                    raise CheckFailedError(f'{viewer} may send "{given["do"]}". Refuse it in permit.')


def calls_for_help(script: Script) -> None:
    """At any moment each player can call for help, and every view and light shows it until the all-clear."""
    for entry, played in _steps(script):
        for player in played.setup.players:
            game, call = played.copy(), {"do": "help", "player": player}
            when = f"After line {entry.line}, a call for help from {player}"
            if not (_may(game, Viewer("player", player), call) and game.decide(game.t, call).ok):
                raise CheckFailedError(f"{when} is refused. Let shared.is_own_safety pass in permit.")
            if not all(view.get("help") for view in (game.state(), *map(game.view, _viewers(game)))):
                raise CheckFailedError(f"{when} is missing from a view. Begin each with shared.open_state.")
            if any(light(game, node) != "help" for node in game.setup.nodes):
                raise CheckFailedError(f"{when} is not on every light.")
            if not game.decide(game.t, {"do": "all_clear"}).ok or game.state()["help"]:
                raise CheckFailedError(f"{when} does not end with the all-clear.")


CHECKS = (undo, late_reports, restart, secrecy, calls_for_help)


def _played(script: Script, inputs: Sequence[Input]) -> Replay:
    replay = Replay(script.source.game)
    for given in inputs:
        replay.add(given["t"], _without_time(given))
    return replay


def _steps(script: Script) -> Iterator[tuple[Entry, Game[Any]]]:
    """Yield each input's entry, with the game just after it."""
    if not script.inputs:
        raise InvalidInputError("The script has no inputs, so nothing would be checked. Add some play.")
    replay = Replay(script.source.game)
    for given in script.inputs:
        yield replay.add(given["t"], _without_time(given)), replay.game


def _without_time(given: Input) -> Input:
    return {key: value for key, value in given.items() if key not in ("t", "together")}


def _in_order(script: Script, entries: Sequence[Entry]) -> Game[Any]:
    """Return a new game that is given these entries once each, in the order of time, with no going back."""
    game = new_game(script.source.game)
    for entry in sorted(entries, key=lambda it: it.order):
        # A refused start stays refused, whatever is undone before it.
        is_left_out = entry.void or (entry.input["do"] == "start" and not entry.verdict.ok)
        game.decide(entry.t, {"do": "tick"} if is_left_out else entry.input, entry.ids)
    return game


def _same(found: Game[Any], wanted: Game[Any], when: str) -> None:
    # The referee adds alerts of its own about what a late report has changed.
    states = [json.loads(json.dumps(game.state() | {"alerts": []})) for game in (found, wanted)]
    if states[0] != states[1]:
        raise CheckFailedError(f"{when}, the state lacks this: {json.dumps(diff(*states))}. {KEEP_IN_TABLES}")


def _viewers(game: Game[Any]) -> list[Viewer]:
    return [SCREEN, *(Viewer("player", player) for player in game.setup.players)]


def _may(game: Game[Any], viewer: Viewer, given: Input) -> bool:
    try:
        game.permit(viewer, given, frozenset())
    except ForbiddenError:
        return False
    return True
