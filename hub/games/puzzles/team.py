"""A simulated team that knows every solution, and has to carry each prop to where it is wanted."""

from collections.abc import Iterator
from random import Random

from hub.games.puzzles.rules.play import Play
from hub.games.puzzles.rules.solution import moves
from hub.rules.verdict import Input


def next_puzzle(game: Play, chance: Random) -> str | None:
    """Any open puzzle, but the last required one only after the optional ones, since a win ends the round."""
    required = game.setup.required
    optional = sorted(game.open.keys() - required)
    if optional and len(required - game.solved.keys()) == 1:
        return chance.choice(optional)
    return chance.choice(sorted(game.open)) if game.open else None


def deeds(game: Play, puzzle: str) -> Iterator[Input]:
    """Yield what the nodes and the phone send as the team solves a puzzle. Props go by id.

    A prop is lifted from where it lies before it is used, and is tapped as it is put down.
    """
    lying = {node: list(game.lying_on(node)) for node in game.holdings}

    def holding(node: str) -> Input:
        return {"do": "holding", "node": node, "tags": list(lying[node])}

    def lift(prop: str) -> Iterator[Input]:
        for node, props in lying.items():
            if prop in props:
                props.remove(prop)
                yield holding(node)

    for move in moves(game.setup, puzzle):
        if move["do"] != "holding":
            yield from lift(move.get("tag", ""))
            yield move
            continue
        node = move["node"]
        for prop in [prop for prop in move["tags"] if prop not in lying.setdefault(node, [])]:
            yield from lift(prop)
            lying[node].append(prop)
            yield {"do": "tap", "node": node, "tag": prop}
            yield holding(node)
