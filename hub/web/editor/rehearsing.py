"""The step in which simulated players try the game."""

from contextlib import closing
from typing import Any

from hub.demo.rehearsal import Rehearsal
from hub.web.editor.draft import Draft
from hub.web.editor.parts import Change, Given, Status, View, Work
from props.errors import InvalidInputError

SIZES = (20, 100, 300)
SEED = 0
CORES = 1
"""A hub may be running beside it."""


def rehearse(draft: Draft, given: Given) -> Change:
    """Start a rehearsal of so many `games`. Raises InvalidInputError if the game is not playable."""
    games = str(given.get("games"))
    if games not in map(str, SIZES):
        raise InvalidInputError(f"games: give one of {', '.join(map(str, SIZES))}.")
    if not draft.is_playable or not draft.spec.rehearsal:
        raise InvalidInputError("The game cannot be rehearsed yet. Mend what the overview lists.")
    return Change({}, f"Playing {games} rounds", work=_play(draft, int(games)))


def _play(draft: Draft, games: int) -> Work:
    rehearsal: Rehearsal = draft.spec.part("rehearsal")
    game, outcomes = draft.valid_game(), []
    with closing(rehearsal.play(game, games, SEED, CORES)) as playing:
        for outcome in playing:
            outcomes.append(outcome)
            yield len(outcomes) / games
    report = rehearsal.report(game, SEED, outcomes)
    result = {"report": report, "lines": list(rehearsal.lines(report)), "passed": rehearsal.passed(report)}
    yield Change(
        {}, "Rehearsed", notes={"rehearse": result | {"games": len(outcomes), "digest": _digest(draft)}}
    )


def _digest(draft: Draft) -> str:
    return draft.digest(but=("title", "safety", "wifi", *(f"{section}.name" for section in draft.sections)))


def _context(draft: Draft) -> dict[str, Any]:
    last = draft.notes.get("rehearse")
    return {"last": last, "is_outdated": last.get("digest") != _digest(draft), "sizes": SIZES}


def _status(draft: Draft) -> Status:
    if not (last := draft.notes.get("rehearse")):
        return Status("todo", "Not rehearsed yet")
    if last.get("digest") != _digest(draft):
        return Status("todo", "Changed since")
    return (
        Status("done", f"{last.get('games')} rounds played")
        if last.get("passed")
        else Status("problem", "It failed")
    )


STEP = View(
    "rehearse",
    "Rehearse",
    "editor/rehearse.html",
    _context,
    status=_status,
    about="Simulated players try your game, with no hardware.",
)
