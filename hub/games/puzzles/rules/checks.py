"""The set-up check. A message about one thing begins with its place in the file."""

from collections.abc import Iterator

from hub.games.puzzles.model import Puzzle, Room
from hub.games.puzzles.rules.graph import circles, with_forerunners
from hub.rules.game import Findings, Problem

MOST_NAMED = 8
MOST_TOLD_APART = 4
"""How many tags an RC522 reader can hold at once."""


def findings(room: Room) -> Findings:
    """Return a room's errors and warnings."""
    return Findings(list(errors(room)), [*_idle_things(room), *_surprises(room)])


def errors(room: Room) -> Iterator[Problem]:
    """Yield each reason why the room cannot be won."""
    if not room.required:
        fix = 'Take "optional" off one.' if room.puzzles else "Add one."
        yield Problem("no_puzzles", f"puzzles: none is required, so the room cannot be won. {fix}")
    for ring in circles(room):
        chain = [*ring[:MOST_NAMED], *["…"] * (len(ring) > MOST_NAMED), ring[0]]
        told = f"it can never open, since {chain[0]} waits for {', which waits for '.join(chain[1:])}"
        yield Problem("circular", f'puzzles.{ring[0]}.after: {told}. Take one of these out of an "after".')
    for name, puzzle in room.puzzles.items():
        yield from (Problem("impossible", f"puzzles.{name}.{fault}") for fault in _impossible(puzzle))


def _impossible(puzzle: Puzzle) -> Iterator[str]:
    places: dict[str, str] = {}
    for node, props in puzzle.put.items():
        for prop in props:
            if (first := places.setdefault(prop, node)) != node:
                yield f"put: {prop} cannot lie on {first} and on {node} at once. Take it off one."
    if puzzle.count and puzzle.count > len(puzzle.props):
        yield f"count: it asks for {puzzle.count} props of {len(puzzle.props)}. Lower it, or add props."


def _idle_things(room: Room) -> Iterator[Problem]:
    used = {prop for puzzle in room.puzzles.values() for prop in puzzle.props_used}
    if untagged := [room.name_of(it) for it, prop in room.props.items() if it in used and not prop.tags]:
        named = ", ".join(untagged[:MOST_NAMED]) + ", …" * (len(untagged) > MOST_NAMED)
        yield Problem("untagged", f"No reader knows a prop until it has a tag. Enrol these: {named}.")
    for name in (name for name in room.props if name not in used):
        yield Problem("unused", f"props.{name}: no puzzle uses it. That is fine for a decoy.")
    for node in room.nodes:
        if node not in room.puzzles_at and node not in room.relays:
            yield Problem("unused", f"nodes.{node}: no puzzle or output uses it.")


def _surprises(room: Room) -> Iterator[Problem]:
    needed = with_forerunners(room, room.required)
    for name, puzzle in room.puzzles.items():
        if puzzle.optional and name in needed:
            fault = "a required puzzle comes after it, so the team cannot win without it"
            yield Problem("not_optional", f'puzzles.{name}.optional: {fault}. Take "optional" off it.')
        for node in (node for node, props in puzzle.put.items() if len(props) > MOST_TOLD_APART):
            fault = f"the reader of {node} can tell at most {MOST_TOLD_APART} tags apart"
            yield Problem("crowded", f"puzzles.{name}.put: {fault}. Put some on another node.")
    for name, output in room.outputs.items():
        if output.from_ and output.until in with_forerunners(room, [output.from_]):
            fault = f"it is never on, since {output.until} is solved by the time that {output.from_} is"
            yield Problem("never_on", f'outputs.{name}: {fault}. Change "from" or "until".')
    for node, outputs in room.relays.items():
        for other in outputs[1:]:
            fault = f"{node} has one relay, which is on while {outputs[0]} or {other} is"
            yield Problem("shared_relay", f"outputs.{other}.node: {fault}.")
