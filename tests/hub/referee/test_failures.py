"""What the referee leaves when a rule, a verdict or the disk fails, and the edges of its rulings."""

import pytest

from hub.referee.transaction import Arrival
from hub.rules.verdict import accept
from hub.storage.errors import StorageError
from props.errors import InvalidInputError
from tests.hub.referee.test_live import assert_all_agree, codes
from tests.hubs import EXTENDED, SHIP, DeskHub

BUTTON = {"do": "button", "node": "wand"}


@pytest.fixture
def hub(tmp_path):
    with DeskHub(EXTENDED, tmp_path) as hub:
        hub.do("start")
        yield hub


def test_a_letter_that_could_not_be_stored_uses_up_no_number_and_no_line(tmp_path):
    with DeskHub(SHIP, tmp_path) as ship:
        ship.do("badge", player="ada", on=True)
        free_the_disk = ship.fill_the_disk()
        with pytest.raises(StorageError):
            ship.do("send", player="ada", to="bo", text="lost")
        free_the_disk()
        with pytest.raises(InvalidInputError, match="no earlier input"):
            ship.do("undo", line=2)
        ship.do("send", player="ada", to="bo", text="sent")
        assert list(ship.referee.game.state()["letters"]) == ["letter-1"]


@pytest.mark.parametrize("ending", [lambda: 1 / 0, lambda: accept("noted", "", not_json=object())])
def test_a_rule_that_fails_half_way_or_cannot_be_stored_leaves_nothing(hub, monkeypatch, ending):
    def rule(game):
        game.enter("over")
        return ending()

    with monkeypatch.context() as broken:
        broken.setattr(hub.referee.game.actions["pause"], "rule", rule)
        with pytest.raises((ZeroDivisionError, ValueError)):
            hub.do("pause")
    assert (hub.referee.game.phase, hub.referee.last_line, hub.do("pause").ok) == ("running", 1, True)
    assert_all_agree(hub)


def test_a_disk_is_not_taken_for_mended_until_something_is_written(hub):
    hub.fill_the_disk()
    with pytest.raises(StorageError):
        hub.do("pause")
    hub.referee.transact(lambda transaction: transaction.last_line)
    assert hub.referee.fault


def test_a_held_report_shows_at_once_and_its_first_ruling_stands(hub):
    version = hub.referee.version
    hub.referee.hold("wand", BUTTON, "wand/old/1")
    assert hub.referee.version > version
    assert hub.referee.rule_on(1, count=False) is hub.referee.rule_on(1, count=True) is None
    assert codes(hub) == ["started"]


def test_a_game_can_have_an_action_count_only_as_it_arrives(hub, monkeypatch):
    monkeypatch.setattr(type(hub.referee.game), "never_backdated", {"pause"})
    hub.wait(50)
    assert [hub.referee.submit({"do": do}, "host", t=10).t for do in ("pause", "tick")] == [50, 10]


def test_a_call_for_help_is_never_refused_as_too_late(hub):
    hub.wait(10)
    for player in hub.referee.game.victims_left():
        hub.do("kill", player=player)
    assert hub.do("confirm_result").ok
    (call,) = hub.referee.decide([Arrival(5, {"do": "help", "player": "ana"}, "gm")])
    assert (call.verdict.code, list(hub.referee.game.calls)) == ("help", ["ana"])
