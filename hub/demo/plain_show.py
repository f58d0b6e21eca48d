"""The demo of a game that brings no players of its own: badges tapped at nodes, at random."""

from functools import partial
from random import Random

from hub.demo.stage import Show, Stage
from hub.rules.spec import spec_of
from hub.starter import starter_of
from props.gamefile import parse_game
from props.gamefile.edits import rewrite

PLAYERS = 4
TURN_S = 1.5


def plain_show(rules: str) -> Show:
    return Show(partial(_game_text, rules), Wanderers, "Simulated players tap their badges at random.")


def _game_text(rules: str) -> str:
    """Return the sample, or else a new game, with a tag for each player who has none."""
    source = spec_of(rules).read_sample() or parse_game(starter_of(rules).write(None, PLAYERS, None), "demo")
    untagged = [player_id for player_id, player in source.game.players.items() if not player.tags]
    tags = {player_id: {"tags": [f"DE{number:06X}"]} for number, player_id in enumerate(untagged, 1)}
    return rewrite(source.text, {"players": tags})


class Wanderers:
    """At each turn, any player taps at any node."""

    def __init__(self, stage: Stage, seed: int) -> None:
        self._stage = stage
        self._dice = Random(seed)

    def play(self) -> float:
        setup = self._stage.game.setup
        if setup.nodes and setup.players:
            self._stage.tap(self._dice.choice(list(setup.nodes)), self._dice.choice(list(setup.players)))
        return TURN_S
