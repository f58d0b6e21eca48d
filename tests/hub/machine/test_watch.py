from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import wakepy

from hub.machine import power
from hub.machine.power import Battery
from hub.machine.watch import MachineWatch
from tests.hubs import SMALL, DeskHub


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    laptop = SimpleNamespace(battery=None, url="http://192.0.2.2:8080", awake=False)

    @contextmanager
    def running(on_fail):
        laptop.awake = True
        yield SimpleNamespace(active=True)
        laptop.awake = False

    monkeypatch.setattr(wakepy.keep, "running", running)
    monkeypatch.setattr(power, "battery", lambda: laptop.battery)
    with DeskHub(SMALL, tmp_path / "data") as laptop.hub:
        notices = laptop.hub.hub.notices
        watch = MachineWatch(laptop.hub.referee, notices, lambda: laptop.url, None, serves=True)

        def alerts():
            watch.look()
            return {notice["code"]: notice for notice in notices.standing()}

        laptop.alerts, laptop.dismiss = alerts, notices.dismiss
        yield laptop


def test_the_machine_stays_awake_until_the_game_is_over_and_nobody_calls(laptop):
    def after(action, **fields):
        assert laptop.hub.do(action, **fields).ok
        laptop.alerts()
        return laptop.awake

    assert [after("start"), after("end"), after("help", player="ana"), after("all_clear")] == [
        True,
        False,
        True,
        False,
    ]


def test_a_low_battery_is_told_again_as_it_falls_and_not_between(laptop):
    def at(percent, plugged=False):
        laptop.battery = Battery(percent, plugged)
        return laptop.alerts().get("low_battery")

    assert at(21) is None
    laptop.dismiss(at(20)["id"])
    assert at(17) is None
    assert "15 %" in at(15)["message"]
    assert at(15, plugged=True) is None


def test_an_address_that_changes_is_told_until_it_is_back(laptop):
    laptop.url = "http://127.0.0.1:8080"
    assert laptop.alerts() == {}
    laptop.url = "http://192.0.2.2:8080"
    assert laptop.alerts() == {}
    laptop.url = "http://192.0.2.9:8080"
    assert "no longer at http://192.0.2.2:8080" in laptop.alerts()["address_changed"]["message"]
    laptop.url = "http://192.0.2.2:8080"
    assert laptop.alerts() == {}


def test_the_real_library_is_asked_and_let_go():
    awake = power.StayAwake()
    awake.ask(True)
    assert awake.is_granted
    awake.ask(False)
    assert not awake.is_granted
