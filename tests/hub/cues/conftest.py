import pytest

from tests.hub.cues.theatre import Theatre, with_cues
from tests.hubs import SMALL


@pytest.fixture
def theatre(tmp_path):
    """Makes a hub with these cues, whose game has just started."""
    opened = []

    def open_with(cues, game=SMALL):
        opened.append(night := Theatre(with_cues(tmp_path, cues, game), tmp_path / "data"))
        if night.referee.game.phase == "setup":
            night.do("start")
        return night

    yield open_with
    for night in opened:
        night.stage.close()
        night.referee.journal.close()
