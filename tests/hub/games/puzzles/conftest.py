import pytest

from tests.hub.games.puzzles.rooms import SAMPLE
from tests.hubs import DeskHub


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(SAMPLE.read_text(encoding="utf-8"), encoding="utf-8")
    return path


@pytest.fixture
def desk(game, tmp_path):
    with DeskHub(game, tmp_path / "data") as desk:
        yield desk
