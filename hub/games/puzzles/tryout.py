"""Trying a room with on-screen props. Nothing is stored: each page plays the moves in its address again.

A move is words parted by slashes: `tap/NODE/PROP`, `put/NODE/PROP`, `take/NODE/PROP`, `press/NODE`,
`open/NODE`, `close/NODE`, `answer/PUZZLE/TEXT`, `solve/PUZZLE` or `wait`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from werkzeug.datastructures import MultiDict

from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.game import Puzzles
from hub.games.puzzles.rules.graph import depths, with_forerunners
from hub.games.puzzles.rules.solution import in_words
from hub.referee.replay import Replay
from hub.rules.verdict import Input, Verdict, refuse
from props.errors import InvalidInputError

MOST_MOVES = 300
WAIT_S = 60


class Trial(NamedTuple):
    """A room after some moves with on-screen props."""

    game: Puzzles
    verdicts: list[Verdict]
    """One for each move."""


def try_out(room: Room, puzzle: str | None, moves: list[str]) -> Trial:
    """Start the room, solve all that comes before `puzzle`, and play the moves. Only `wait` takes time."""
    replay = Replay(room)
    game = cast(Puzzles, replay.game)
    replay.add(0, {"do": "start"})
    if puzzle:
        order = depths(room)
        for first in sorted(
            with_forerunners(room, [puzzle]) - {puzzle}, key=lambda it: (order.get(it, 0), it)
        ):
            replay.add(0, {"do": "solve", "puzzle": first})
    verdicts = []
    for move in moves:
        t = game.t + WAIT_S * (move == "wait")
        try:
            answers = [replay.add(t, given).verdict for given in _inputs(game, move)]
        except InvalidInputError:
            answers = [refuse("no_longer_fits", "That move does not fit the room as it is now.")]
        telling = [
            it for it in answers if it.code in ("progress", "wrong", "solved", "won") and it.signal != "read"
        ]
        verdicts.append((telling or answers)[-1])
    return Trial(game, verdicts)


def try_out_context(room: Room, query: "MultiDict[str, str]") -> dict[str, Any]:
    """Return what `puzzles/tryout.html` needs.

    `query` holds the earlier moves as `m`, and the new one as `do`.
    """
    puzzle = query.get("puzzle") if query.get("puzzle") in room.puzzles else None
    moves = query.getlist("m")
    if move := query.get("do"):
        completion = {"tap": "hand", "put": "hand", "answer": "text"}.get(move.partition("/")[0])
        moves.append(f"{move}/{query.get(completion, '')[:200]}" if completion else move)
    game, verdicts = try_out(room, puzzle, moves := moves[:MOST_MOVES])
    chosen = [room.puzzles[puzzle]] if puzzle else list(room.puzzles.values())
    props = list(dict.fromkeys([*(prop for it in chosen for prop in it.props_used), *room.props]))
    return {
        "room": room,
        "chosen": puzzle,
        "moves": moves,
        "is_full": len(moves) == MOST_MOVES,
        "verdicts": verdicts,
        "trial": game.state(),
        "nodes": list(dict.fromkeys(node for it in chosen for node in it.nodes)),
        "switches": {node for it in chosen for node in it.open},
        "props": props if any(it.props_used for it in chosen) else [],
        "hand": query.get("hand") if query.get("hand") in props else next(iter(props), None),
        "solutions": {name: in_words(room, name) for name in game.open if puzzle in (None, name)},
        "is_timed": any(it.within_s for it in chosen),
    }


def _inputs(game: Puzzles, move: str) -> Iterator[Input]:
    """Yield what the nodes would send. Raises InvalidInputError if that is no move."""
    match move.split("/", 2):
        case ["tap" | "put" as deed, node, prop]:
            for other in sorted(game.holdings):
                if prop in game.lying_on(other):
                    yield _without(game, other, prop)
            yield {"do": "tap", "node": node, "tag": prop}
            if deed == "put":
                yield {"do": "holding", "node": node, "tags": [*game.lying_on(node), prop]}
        case ["take", node, prop]:
            yield _without(game, node, prop)
        case ["press", node]:
            yield {"do": "button", "node": node}
        case ["open" | "close" as deed, node]:
            yield {"do": "contact", "node": node, "open": deed == "open"}
        case ["answer", puzzle, text]:
            yield {"do": "answer", "puzzle": puzzle, "text": text}
        case ["solve", puzzle]:
            yield {"do": "solve", "puzzle": puzzle}
        case ["wait"]:
            yield {"do": "tick"}
        case _:
            raise InvalidInputError("That is no move.")


def _without(game: Puzzles, node: str, prop: str) -> Input:
    return {"do": "holding", "node": node, "tags": [it for it in game.lying_on(node) if it != prop]}
