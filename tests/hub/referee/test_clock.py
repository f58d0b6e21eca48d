import time

import pytest

from tests.hubs import SHIP, SMALL, DeskHub, Kernel


@pytest.fixture
def data(tmp_path):
    """A game that ran for 100 s, with its last input at 60 s."""
    with DeskHub(SMALL, tmp_path / "data", Kernel()) as night:
        night.wait(60)
        night.do("start")
        night.wait(40)
        night.chores.do()
    return tmp_path / "data"


def alerts(night):
    night.chores.do()
    return [alert["code"] for alert in night.client().get("/api/state").json["alerts"]]


def test_without_a_reboot_the_kernel_knows_the_downtime(data):
    with DeskHub(SMALL, data, Kernel(seconds=1130)) as night:
        assert (night.referee.clock.now(), alerts(night)) == (130, [])


def test_after_a_reboot_the_downtime_is_zero_with_an_alert_until_a_browser_gives_the_time(data):
    with DeskHub(SMALL, data, Kernel("second boot", 7)) as night:
        assert (night.referee.clock.now(), alerts(night)) == (100, ["downtime_unknown"])
        began = night.referee.journal.fact("created")
        night.client().post("/api/clock", json={"unix_ms": (began + 500) * 1000})
        assert (night.referee.clock.now(), alerts(night)) == (500, [])
        night.client().post("/api/clock", json={"unix_ms": began * 1000})
        assert night.referee.clock.now() == 500


@pytest.mark.parametrize("jump", [3600, -3600])
def test_a_jump_of_the_wall_clock_moves_no_timer(tmp_path, monkeypatch, jump):
    with DeskHub(SMALL, tmp_path / "data") as night:
        night.do("start")
        night.do("contact", door="door-101", open=True)
    wall = time.time
    monkeypatch.setattr(time, "time", lambda: wall() + jump)
    with DeskHub(SMALL, tmp_path / "data", night.kernel) as night:
        night.wait(20)
        assert alerts(night) == []
        night.wait(1)
        assert alerts(night) == ["propped"]


def test_a_game_with_calendar_hours_counts_from_its_start(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1812146400.0 - 90)  # 2027-06-04 18:00 in New York, less 90 s
    with DeskHub(SHIP, tmp_path / "data") as ship:
        assert ship.referee.clock.now() == -90
