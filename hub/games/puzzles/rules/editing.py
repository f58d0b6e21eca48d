"""Keeping a round in line with a set-up that is edited during it."""

from hub.games.puzzles.model import Puzzle, Room
from hub.games.puzzles.rules.play import Play
from hub.games.puzzles.rules.rows import Holding, Tally
from hub.games.puzzles.rules.running import settle
from hub.games.puzzles.rules.solving import is_due, open_if_due
from hub.rules.game import ONLY


def follow_setup(game: Play, before: Room | None) -> None:
    """Bring a round into line with an edit. A puzzle whose terms change begins again, unless it is solved."""
    if before is None:
        game.tallies.put(ONLY, Tally())
        return
    _forget_what_is_gone(game)
    for name, puzzle in game.setup.puzzles.items():
        was = before.puzzles.get(name)
        if was is not None and _terms(was) != _terms(puzzle) and name not in game.solved:
            game.progress.remove(name)
            game.lapses.remove(name)
        if not is_due(game, name):
            game.open.remove(name)
        elif game.phase in ("running", "paused"):
            open_if_due(game, name)
    settle(game)


def _terms(puzzle: Puzzle) -> object:
    return puzzle.events, puzzle.within_s, puzzle.node, puzzle.props, puzzle.count


def _forget_what_is_gone(game: Play) -> None:
    setup = game.setup
    for of_puzzles in (game.open, game.solved, game.progress, game.lapses, game.efforts, game.hinted):
        for puzzle in sorted(of_puzzles.keys() - setup.puzzles.keys()):
            of_puzzles.remove(puzzle)
    for of_nodes in (game.holdings, game.contacts):
        for node in sorted(of_nodes.keys() - setup.nodes.keys()):
            of_nodes.remove(node)
    for node in sorted(game.holdings):
        game.holdings.put(node, Holding(tuple(t for t in game.lying_on(node) if t in setup.tagged)))
