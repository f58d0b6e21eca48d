import pytest

from tests.hubs import SHIP, DeskHub


@pytest.fixture
def game(tmp_path):
    """The small voyage, far in the future, so that a hub's clock can be moved on to any of its hours."""
    path = tmp_path / "ship.toml"
    path.write_text(SHIP.read_text().replace("2027-06-04", "2099-06-05"))
    return path


def sail(referee):
    referee.learn_time(0)
    for player in referee.game.setup.players:
        referee.submit({"do": "badge", "player": player, "on": True})


@pytest.fixture
def desk(game, tmp_path):
    with DeskHub(game, tmp_path / "data") as desk:
        sail(desk.referee)
        yield desk
