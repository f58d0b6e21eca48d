from pathlib import Path

import pytest

from hub.testing import CHECKS, Script

HERE = Path(__file__).parent


@pytest.mark.parametrize("check", CHECKS)
def test_beacons_keeps_what_every_game_promises(check):
    check(Script.read(HERE / "game.toml", HERE / "taps.jsonl"))
