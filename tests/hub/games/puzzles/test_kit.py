from random import Random

import pytest

from hub.games.puzzles import SPEC
from hub.games.puzzles.rehearsal import play_once
from hub.testing import CHECKS, Script


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_the_sample_keeps_what_every_game_must(check):
    source = SPEC.read_sample()
    puzzles = source.game.puzzles.values()
    secrets = {text: () for puzzle in puzzles for text in (*puzzle.answers, *puzzle.hints)}
    check(Script(source, play_once(source.game, Random(0)).inputs, secrets))
