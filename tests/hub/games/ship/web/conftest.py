import re

import pytest

from tests.hubs import GAMES, SHIP, DeskHub


def ahead(source, folder):
    """A voyage moved far into the future, so that a hub's clock can be moved on to any of its hours."""
    path = folder / source.name
    path.write_text(source.read_text().replace("2027-06-04", "2099-06-05"))
    return path


@pytest.fixture
def game(tmp_path):
    return ahead(SHIP, tmp_path)


@pytest.fixture
def cast_game(tmp_path):
    return ahead(GAMES / "ship-cast.toml", tmp_path)


def move_on(referee, t):
    referee.transact(lambda transaction: transaction.learn_time(t))


def sail(referee):
    move_on(referee, 0)
    for player in referee.setup.players:
        referee.submit({"do": "badge", "player": player, "on": True})


@pytest.fixture
def desk(game, tmp_path):
    with DeskHub(game, tmp_path / "data") as desk:
        sail(desk.referee)
        yield desk


@pytest.fixture
def cast(cast_game, tmp_path):
    with DeskHub(cast_game, tmp_path / "data") as desk:
        sail(desk.referee)
        yield desk


def words(desk, who, path):
    """The text of a page's main part."""
    response = desk.client(who).get(path)
    assert response.status_code == 200
    main = response.text.partition("<main")[2].partition("</main>")[0]
    return " ".join(re.sub(r"<[^>]*>", " ", f"<{main}").split())


def code(desk, thing):
    return desk.hub.secret_store.secret("codes", thing)
