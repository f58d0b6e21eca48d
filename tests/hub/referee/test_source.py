import pytest

from props.errors import PfahlerError
from tests.hubs import SHIP, SMALL, DeskHub, Kernel


@pytest.fixture
def game(tmp_path):
    game = tmp_path / "night.toml"
    game.write_text(SMALL.read_text())
    with DeskHub(game, tmp_path / "data") as night:
        night.do("start")
        night.do("enrol", thing="ana", uid="A0000099")
    return game


def change(game, old, new):
    game.write_text(game.read_text().replace(old, new))


def reopen(game, on_change="stop"):
    return DeskHub(game, game.parent / "data", Kernel(), on_change)


def test_comments_and_spelling_are_no_change(game):
    change(game, '"A0:00:00:02"] }', '"a0000002"] }  # a new comment')
    with reopen(game) as night:
        assert night.referee.last_line == 2


def test_a_changed_file_says_what_differs_and_both_ways_on(game):
    change(game, 'name = "Ben"', 'name = "Benedikt"')
    with pytest.raises(PfahlerError, match=r"(?s)differs.*players\.ben\.name.*Benedikt.*--apply.*--fresh"):
        reopen(game)


def test_applying_keeps_the_game_and_what_was_enrolled_meanwhile(game):
    change(game, 'name = "Ben"', 'name = "Benedikt"')
    with reopen(game, "apply"):
        pass
    with reopen(game) as night:
        players = night.referee.game.setup.players
        assert (players["ben"].name, players["ana"].tags) == ("Benedikt", ("A0000001", "A0000099"))
        assert (night.referee.game.phase, night.referee.last_line) == ("running", 3)


def test_a_change_that_clashes_with_the_stored_game_is_explained(game):
    change(game, "A0:00:00:02", "A0:00:00:99")
    with pytest.raises(PfahlerError, match=r"(?s)do not fit.*A0000099.*--fresh"):
        reopen(game, "apply")


def test_a_file_with_other_rules_is_not_offered_for_applying(game):
    game.write_text(SHIP.read_text())
    with pytest.raises(PfahlerError, match=r"other rules.*--data.*--fresh"):
        reopen(game)


def test_a_change_that_the_rules_refuse_is_not_silently_dropped(tmp_path):
    game = tmp_path / "voyage.toml"
    game.write_text(SHIP.read_text())
    with reopen(game) as ship:
        ship.do("end")
    change(game, 'name = "Bo"', 'name = "Boris"')
    with pytest.raises(PfahlerError, match=r"cannot be applied.*--fresh"):
        reopen(game, "apply")


def test_tags_written_back_to_the_file_are_no_change(game):
    change(game, '"A0:00:00:01"', '"A0:00:00:01", "A0:00:00:99"')
    with reopen(game) as night:
        assert night.referee.last_line == 2


def test_starting_afresh_keeps_the_old_round(game):
    with reopen(game, "fresh") as night, night.hub.rounds.read(1) as old:
        assert (night.referee.game.phase, old.last_line()) == ("setup", 2)
