"""The referee with repeats, held reports and its clock, at their edges."""

import pytest

from hub.referee.transaction import Arrival
from hub.storage import history
from hub.storage.errors import StorageError
from tests.hubs import SHIP, SMALL, DeskHub, Kernel

BUTTON = {"do": "button", "node": "wand"}
UNLOCK = {"do": "tap", "node": "door-101", "tag": "key-bronze"}


@pytest.fixture
def hub(tmp_path):
    with DeskHub(SMALL, tmp_path) as hub:
        hub.do("start")
        hub.wait(50)
        yield hub


def test_a_repeat_is_answered_within_its_own_write_and_when_it_no_longer_fits(hub):
    hub.do("join", player="dee", name="Dee")
    call = {"do": "help", "player": "dee"}
    twins = hub.referee.transact(lambda work: [work.submit(call, key="one").line for _ in range(2)])
    hub.do("undo", line=2)
    assert [*twins, hub.referee.submit(call, key="one").line] == [3, 3, 3]


def test_a_held_report_is_held_once_outlasts_a_restart_and_counts_within_the_round(hub, tmp_path):
    for key in ("wand/old/1", "wand/old/1", "wand/old/2"):
        hub.referee.hold("wand", BUTTON, key)
    hub.referee.close()
    with DeskHub(SMALL, tmp_path, hub.kernel) as again:
        assert [again.referee.rule_on(held, True, t).t for held, t in ((1, -5), (2, 500))] == [0, 50]


def test_a_time_that_was_learnt_outlasts_a_reboot(hub, tmp_path):
    hub.referee.transact(lambda work: work.learn_time(900))
    hub.referee.close()
    with DeskHub(SMALL, tmp_path, Kernel("second boot")) as again:
        assert again.referee.clock.now() == 900


def test_the_alert_of_a_late_report_stands_only_if_that_was_stored_and_then_for_good(hub):
    def alerts(game):
        return [alert["code"] for alert in game.state()["alerts"]]

    hub.do("tap", node="door-101", tag="ana")
    free_the_disk = hub.fill_the_disk()
    with pytest.raises(StorageError):
        hub.referee.decide([Arrival(1, UNLOCK, "node:door-101")])
    assert alerts(hub.referee.game) == []
    free_the_disk()
    hub.referee.decide([Arrival(1, UNLOCK, "node:door-101")])
    assert alerts(history.reopen(hub.referee.journal)) == ["verdict_changed"]


def test_a_line_whose_verdict_stays_but_whose_effect_changes_is_stored_anew(hub):
    hub.do("hint", text="First")
    hub.do("hint", text="Second")
    hub.do("undo", line=2)
    assert history.reopen(hub.referee.journal).tables == hub.referee.game.tables


def test_no_id_is_given_twice_after_a_restart_though_an_early_line_got_the_last_one(tmp_path):
    def letter(writer, t):
        return Arrival(now + t, {"do": "send", "player": writer, "to": "cy", "text": "Boo"}, "gm")

    with DeskHub(SHIP, tmp_path) as ship:
        now = ship.referee.clock.now()
        ship.do("badge", player="bo", on=True)
        ship.wait(100)
        ship.referee.decide([letter("ada", 20), letter("bo", 30)])
        ship.referee.decide([Arrival(now + 5, {"do": "badge", "player": "ada", "on": True}, "gm")])
        assert history.reopen(ship.referee.journal).minted == ship.referee.game.minted == {"letter": 2}


def test_a_snapshot_is_of_now_and_a_round_with_no_line_reopens_at_its_opening(hub, tmp_path):
    assert hub.referee.snapshot().t == 50
    with DeskHub(SHIP, tmp_path / "ship") as ship:
        assert history.reopen(ship.referee.journal).t == ship.referee.journal.opened_t != 0
