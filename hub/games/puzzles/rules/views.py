"""The state for the game master, and the little that the screen and the phones may know."""

from typing import Any

from hub.games.puzzles.rules import checks, resetting
from hub.games.puzzles.rules.answering import next_guess
from hub.games.puzzles.rules.hinting import is_asking, unused_hint
from hub.games.puzzles.rules.play import Play
from hub.rules import shared
from hub.rules.viewer import Viewer

MOST_NAMED = 4


def whole_state(game: Play) -> dict[str, Any]:
    """Return the game master's state. A team leaves together, so only a call for help has a roll call."""
    setup = game.setup
    return shared.whole_state(game) | {
        **({} if game.calls else {"roll_call": None, "roll_absent": {}}),
        **_standing(game),
        "start_warning": _start_warning(game) if game.phase == "setup" else None,
        "practice": game.tally.practice,
        "added_s": game.tally.added_s,
        "puzzles": {puzzle: _puzzle(game, puzzle) for puzzle in setup.puzzles},
        "outputs": {output: game.is_on(output) for output in setup.outputs},
        "holding": {node: list(game.lying_on(node)) for node in setup.nodes if node in game.holdings},
        "contacts": {node: game.contacts[node].open for node in setup.nodes if node in game.contacts},
        "reset": [
            {
                "id": task.id,
                "text": task.text,
                "nodes": list(task.nodes),
                "done": resetting.is_done(game, task),
            }
            for task in resetting.tasks(setup)
        ],
    }


def view(game: Play, viewer: Viewer) -> dict[str, Any]:
    """Return a player's or the screen's state. Of the puzzles it has a count, and the open codes' names."""
    setup = game.setup
    hints = [game.hints[key] for key in sorted(game.hints, key=int)]
    seen = shared.open_state(game, viewer) | {
        **_standing(game),
        "hints": [hint._asdict() for hint in hints if hint.player in (None, viewer.player)],
    }
    if viewer.player:
        seen["codes"] = [
            {"id": name, "name": setup.title_of(name), "next_guess": next_guess(game, name)}
            for name, puzzle in setup.puzzles.items()
            if puzzle.kind == "code" and name in game.open
        ]
        if not game.calls:
            seen["safe"] = None
    return seen


def _start_warning(game: Play) -> str | None:
    """Return the reason to think twice before a start, if the check or a node knows of one."""
    if any(checks.errors(game.setup)):
        return "The check says that this room cannot be won."
    tasks = resetting.tasks(game.setup)
    undone = [task.text for task in tasks if task.nodes and resetting.is_done(game, task) is False]
    return f"The room is not reset. {'. '.join(undone[:MOST_NAMED])}." if undone else None


def _standing(game: Play) -> dict[str, Any]:
    tally, setup = game.tally, game.setup
    return {
        "team": tally.team,
        "result": tally.result,
        "limit_s": game.time_limit,
        "past_limit": tally.past_limit,
        "hints_used": tally.hints,
        "hint_penalty_s": setup.hint_penalty_s,
        "asking": is_asking(game),
        "score_s": game.score,
        "last_solved": max((row.t for row in game.solved.values()), default=0),
        "solved": sum(puzzle in game.solved for puzzle in setup.required),
        "required": len(setup.required),
        "screen": setup.screen.model_dump(include={"picture", "background", "ink", "accent"}),
        "story": _story(game),
    }


def _story(game: Play) -> str:
    """Return the screen's words for this moment. Those for a win may hold the ending, so they wait for it."""
    screen = game.setup.screen
    if game.phase == "setup":
        return screen.intro
    return {"won": screen.won, "lost": screen.lost, None: ""}[game.tally.result]


def _puzzle(game: Play, name: str) -> dict[str, Any]:
    listed, solved, effort = game.setup.puzzles[name], game.solved.get(name), game.effort(name)
    opened, (steps, found) = solved or game.open.get(name), game.progress_of(name)
    return {
        "name": game.setup.title_of(name),
        "kind": listed.kind,
        "optional": listed.optional,
        "state": game.state_of(name),
        "progress": steps + len(found),
        "goal": listed.goal,
        "opened_s": opened.opened_s if opened else None,
        "solved_s": solved.solved_s if solved else None,
        "by_hand": bool(solved and solved.by_hand),
        "hints_used": game.hints_used(name),
        "next_hint": unused_hint(game, name),
        "wrong": effort.wrong,
    }
