"""The reset list: what must be undone between teams, and how much of it the nodes have seen done."""

from collections.abc import Iterator
from typing import NamedTuple

from hub.games.puzzles.model import Puzzle, Room
from hub.games.puzzles.rules.play import Play, actions
from hub.games.puzzles.rules.rows import Contact
from hub.rules.actions import Word
from hub.rules.rows import Moment
from hub.rules.verdict import Verdict, accept, sentence
from props.errors import InvalidInputError, quoted, suggestion


class Task(NamedTuple):
    """One line of the reset list."""

    id: str
    text: str
    nodes: tuple[str, ...] = ()
    """The nodes that can see it done. With none, the game master ticks it off."""
    prop: str | None = None
    """The prop that must be off its node."""
    puzzle: str | None = None
    """The puzzle whose switches must not stand solved."""


def tasks(room: Room) -> list[Task]:
    """Return what a reset of this room takes, with what the nodes can see first."""
    sensed = {task.id: task for name in room.puzzles for task in _sensed_tasks(room, name)}
    homes = [
        Task(f"props/{name}", sentence(f"{room.name_of(name)}: {prop.home}"))
        for name, prop in room.props.items()
        if prop.home
    ]
    by_hand = [Task(f"puzzles/{name}", puzzle.reset) for name, puzzle in room.puzzles.items() if puzzle.reset]
    return [*sensed.values(), *homes, *by_hand]


def is_done(game: Play, task: Task) -> bool | None:
    """Return whether a task is done. It is None while a node that could tell has not reported."""
    if task.prop:
        node = task.nodes[0]
        return task.prop not in game.lying_on(node) if node in game.holdings else None
    if task.puzzle:
        wanted = game.setup.puzzles[task.puzzle].open
        if any(game.contacts.get(node) == Contact(not is_open) for node, is_open in wanted.items()):
            return True
        return False if all(node in game.contacts for node in wanted) else None
    return task.id in game.ticked


def _is_by_hand(game: Play, task: str, done: bool) -> None:
    known = [listed.id for listed in tasks(game.setup) if not listed.nodes]
    if task not in known:
        raise InvalidInputError(f"task: there is no task {quoted(task)} to tick. {suggestion(task, known)}")


@actions.add_checked(_is_by_hand)
def reset(game: Play, task: Word, done: bool) -> Verdict:
    """Tick off a task that no node can see, or take the tick back."""
    if done:
        game.ticked.put(task, Moment(game.t))
    else:
        game.ticked.remove(task)
    text = next((listed.text for listed in tasks(game.setup) if listed.id == task), task)
    return accept("noted", f"{'Reset' if done else 'Not yet reset'}: {text}")


def _sensed_tasks(room: Room, name: str) -> Iterator[Task]:
    puzzle = room.puzzles[name]
    for node, props in puzzle.put.items():
        for prop in props:
            text = f"Take {room.name_of(prop)} off {room.name_of(node, 'nodes')}"
            yield Task(f"{node}/off/{prop}", text, (node,), prop=prop)
    if puzzle.open:
        yield Task(f"{name}/open/", _unsetting(room, puzzle), tuple(puzzle.open), puzzle=name)


def _unsetting(room: Room, puzzle: Puzzle) -> str:
    moves = [
        f"{'close' if is_open else 'open'} {room.name_of(node, 'nodes')}"
        for node, is_open in puzzle.open.items()
    ]
    return sentence(", or ".join(moves))
