"""Proving that a room can be won, by playing it through the referee in many orders."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, cast

from hub.demo.rehearsal import Rehearsal
from hub.games.puzzles.model import Room
from hub.games.puzzles.rules.game import Puzzles
from hub.games.puzzles.rules.graph import depths
from hub.games.puzzles.rules.solution import in_words
from hub.games.puzzles.team import deeds, next_puzzle
from hub.referee.replay import Replay
from hub.rules.verdict import Input

MOVE_S = 1.0
"""The time for each move, unless a sequence asks for less."""


class Outcome(NamedTuple):
    """How one simulated round went."""

    result: str | None
    solved: list[str]
    """In the order in which they were."""
    unaided: list[str]
    """Those that were solved as they opened, or by the work on another."""
    inputs: list[Input]
    """With their times, as `pfahler replay` reads them. Only the first game keeps them."""


def play_once(room: Room, chance: Random) -> Outcome:
    """Play one round as a team that knows every solution, and takes the open puzzles in any order."""
    replay = Replay(room)
    game = cast(Puzzles, replay.game)
    outcome = Outcome(None, [], [], [])

    def send(given: Input, after_s: float, aim: str | None) -> None:
        t, given = round(game.t + after_s, 6), _with_uids(room, given)
        outcome.inputs.append({"t": t, **given})
        solved = (replay.add(t, given).verdict.detail or {}).get("solved", ())
        outcome.solved.extend(solved)
        outcome.unaided.extend(puzzle for puzzle in solved if puzzle != aim)

    send({"do": "start"}, 0, None)
    while game.phase == "running" and (puzzle := next_puzzle(game, chance)):
        within_s = room.puzzles[puzzle].within_s
        for given in deeds(game, puzzle):
            if game.phase == "running" and puzzle in game.open:
                send(given, min(MOVE_S, within_s / 4) if within_s else MOVE_S, puzzle)
        if puzzle not in game.solved:
            break
    return outcome._replace(result=game.tally.result)


def play(room: Room, games: int, seed: int, cores: int | None) -> Generator[Outcome, None, None]:
    """Yield the outcome of each round. One takes a few milliseconds, so `cores` is not used."""
    chance = Random(seed)
    for number in range(games):
        outcome = play_once(room, chance)
        yield outcome._replace(inputs=[]) if number else outcome


def report(room: Room, seed: int, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Sum up the outcomes, as `pfahler rehearse --json` prints them."""
    first = outcomes[0]
    solved = {puzzle for outcome in outcomes for puzzle in outcome.solved}
    used = dict.fromkeys(prop for puzzle in room.puzzles.values() for prop in puzzle.props_used)
    return {
        "title": room.title,
        "seed": seed,
        "games": len(outcomes),
        "won": sum(outcome.result == "won" for outcome in outcomes),
        "out_of_time": sum(outcome.result == "lost" for outcome in outcomes),
        "orders": len({tuple(outcome.solved) for outcome in outcomes}),
        "longest_chain": 1 + max(depths(room).values(), default=-1),
        "unaided": dict(Counter(puzzle for outcome in outcomes for puzzle in outcome.unaided)),
        "never_solved": [puzzle for puzzle in room.puzzles if puzzle not in solved],
        "untagged": [prop for prop in used if not room.props[prop].tags],
        "walkthrough": [
            {"puzzle": puzzle, "name": room.title_of(puzzle), "how": in_words(room, puzzle)}
            for puzzle in first.solved
        ],
        "inputs": first.inputs,
    }


def lines(found: dict[str, Any]) -> Iterator[str]:
    """Yield a report's lines of text."""
    games, won, orders = found["games"], found["won"], found["orders"]
    verdict = "can be won" if passed(found) else "was NOT always won" if won else "was NOT won"
    told = f"{won} of {games} simulated teams won, in {orders} order{'s' * (orders != 1)}"
    yield f"{found['title']} {verdict}: {told}."
    if found["out_of_time"]:
        yield f"{found['out_of_time']} ran out of time at a move a second. Raise limit_s: it is in seconds."
    yield "The first team:"
    for number, step in enumerate(found["walkthrough"], 1):
        yield f"{number:>4}. {step['name']}: {step['how']}"
    for puzzle, count in found["unaided"].items():
        yield f"{puzzle} was solved without being tried, for {count} of them. Do its moves repeat another's?"
    if found["never_solved"]:
        yield f"The round was always over before these were solved: {', '.join(found['never_solved'])}."
    if found["untagged"]:
        yield f"These were played by name, and need tags for a real team: {', '.join(found['untagged'])}."


def passed(found: dict[str, Any]) -> bool:
    """Return whether every team won."""
    return bool(found["won"] == found["games"])


def _with_uids(room: Room, given: Input) -> Input:
    """Return an input as a node would send it, if all of its props have tags."""
    props = [given["tag"]] if "tag" in given else given.get("tags")
    if props is None or not all(room.props[prop].tags for prop in props):
        return given
    uids = [room.props[prop].tags[0] for prop in props]
    tags = {"uid": uids[0]} if "tag" in given else {"uids": uids}
    return {"do": given["do"], "node": given["node"], **tags}


REHEARSAL = Rehearsal(play, report, lines, passed)
