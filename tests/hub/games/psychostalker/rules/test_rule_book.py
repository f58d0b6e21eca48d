"""The rule book names everything that the rules can say."""

import re

from tests.hub.games.psychostalker.rules.table import Table
from tests.parts import ROOT

DOCUMENTED = set(re.findall(r"`([a-z_]+)[`.]", (ROOT / "docs/psychostalker.md").read_text(encoding="utf-8")))


def test_every_action_and_every_key_of_the_state():
    game = Table().game
    state = game.state()
    keys = {
        key for part in ("players", "doors", "props", "places") for row in state[part].values() for key in row
    }
    assert {*game.actions, *keys} - DOCUMENTED == set()


def test_every_code():
    source = "".join(
        path.read_text(encoding="utf-8") for path in ROOT.glob("hub/games/psychostalker/rules/*.py")
    )
    codes = set(re.findall(r'(?:accept|refuse|alert|Problem)\(\s*"([a-z_]+)"', source))
    assert len(codes) > 50
    assert codes - DOCUMENTED == set()
