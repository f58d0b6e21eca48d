"""What a team does to solve a puzzle, as inputs and in words."""

from hub.games.puzzles.model import Room
from hub.rules.verdict import Input, sentence


def moves(room: Room, name: str) -> list[Input]:
    """Return the inputs that solve an open puzzle, whatever was tried before.

    Props go by id, and not by tag.
    """
    puzzle = room.puzzles[name]
    if puzzle.kind == "manual":
        return [{"do": "solve", "puzzle": name}]
    return [
        *({"do": "holding", "node": node, "tags": list(props)} for node, props in puzzle.put.items()),
        *({"do": "contact", "node": node, "open": is_open} for node, is_open in puzzle.open.items()),
        *(_event(node, prop) for node, prop in puzzle.events),
        *(_event(str(puzzle.node), prop) for prop in puzzle.props[: puzzle.goal]),
        *({"do": "answer", "puzzle": name, "text": text} for text in puzzle.answers[:1]),
    ]


def in_words(room: Room, name: str) -> str:
    """Return a puzzle's solution, for the game master."""
    puzzle = room.puzzles[name]

    def at(node: str | None) -> str:
        return room.name_of(node or "", "nodes")

    def listed(props: tuple[str, ...]) -> str:
        return (
            " and ".join(map(room.name_of, props)) if len(props) < 3 else ", ".join(map(room.name_of, props))
        )

    match puzzle.kind:
        case "place":
            told = "; ".join(f"{listed(props)} on {at(node)}" for node, props in puzzle.put.items())
        case "switches":
            told = ", ".join(
                f"{at(n)} {'open' if is_open else 'closed'}" for n, is_open in puzzle.open.items()
            )
        case "sequence":
            steps = [
                f"{room.name_of(p)} at {at(n)}" if p else f"the button of {at(n)}" for n, p in puzzle.events
            ]
            within = f", each within {puzzle.within_s:g} s" if puzzle.within_s else ""
            told = ", then ".join(steps) + within
        case "collect":
            some = f"any {puzzle.goal} of " if puzzle.goal != len(puzzle.props) else ""
            told = f"tap {some}{listed(puzzle.props)} at {at(puzzle.node)}"
        case "code":
            told = "type " + " or ".join(f"“{answer}”" for answer in puzzle.answers)
        case "manual":
            told = "the game master says when it is solved"
    return sentence(f"{told}.")


def _event(node: str, prop: str | None) -> Input:
    return {"do": "tap", "node": node, "tag": prop} if prop else {"do": "button", "node": node}
