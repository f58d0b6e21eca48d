import pytest

from tests.hub.mqtt.wire import ANA, BEN, BRONZE, Wire
from tests.hubs import SMALL, Kernel


def test_a_report_counts_when_it_happened_by_the_least_delay_seen(wire):
    wire.wait(10)
    wire.heartbeat("wand", 50_000)
    wire.wait(1200 + 3)  # Twenty minutes away, and then three seconds on the way.
    wire.report("wand", uid=ANA, at_ms=350_000, sent_ms=1_250_000)
    assert wire.times() == [310]


def test_a_drifting_clock_is_followed_after_ten_minutes_of_contact(wire):
    for beat in range(1, 601):
        wire.wait(2)
        wire.heartbeat("door-101", beat * 1999)
    wire.report("door-101", uid=ANA, at_ms=600 * 1999)
    assert wire.times() == [pytest.approx(1200 - 0.3, abs=0.01)]


def test_time_is_never_past_now_nor_before_the_nodes_last_report(wire):
    wire.wait(100)
    wire.heartbeat("door-101", 100_000)
    wire.report("door-101", 1, uid=ANA, at_ms=90_000)
    wire.report("door-101", 2, uid=ANA, at_ms=80_000)
    wire.report("door-101", 3, uid=ANA, at_ms=999_000)
    wire.report("door-101", 4, uid=ANA)
    assert wire.times() == [90, 90, 100, 100]


def test_a_boot_that_was_only_heard_is_remembered_over_a_restart_of_both(wire, tmp_path):
    wire.wait(10)
    wire.heartbeat("door-101", 1_000, boot="old")
    wire.gateway.save_clocks()
    wire.referee.journal.close()
    wire.wait(500)
    with Wire(SMALL, tmp_path / "data", wire.kernel) as again:
        assert again.report("door-101", boot="old", uid=BRONZE, at_ms=31_000) == "unlocked"
        assert again.times() == [40]


def test_a_node_that_stayed_on_tells_a_rebooted_hub_how_long_it_was_off(wire, tmp_path):
    wire.wait(10)
    wire.report("door-101", uid=ANA, at_ms=1_000, sent_ms=1_000)
    wire.referee.journal.close()
    with Wire(SMALL, tmp_path / "data", Kernel("second boot", 5)) as again:
        again.report("door-101", 2, uid=BEN, at_ms=31_000, sent_ms=91_000)
        assert (again.times(), again.referee.clock.now(), again.referee.clock.sure) == ([10, 40], 100, True)


def test_a_full_disk_after_a_reboot_does_not_spoil_a_nodes_time(wire, tmp_path):
    wire.report("door-101", uid=ANA, at_ms=1_000, sent_ms=1_000)
    wire.referee.journal.close()
    with Wire(SMALL, tmp_path / "data", Kernel("second boot", 5)) as again:
        free_the_disk = again.fill_the_disk()
        again.heartbeat("door-101", 91_000)
        free_the_disk()
        again.gateway.save_clocks()
        again.report("door-101", 2, uid=BEN, at_ms=31_000)
        assert again.times() == [0, 30]


@pytest.mark.parametrize(("count", "lines"), [(True, 2), (False, 1)])
def test_a_report_of_an_unheard_boot_is_held_until_the_game_master_rules(wire, tmp_path, count, lines):
    assert wire.report("door-101", boot="lost", uid=BRONZE, at_ms=5) == "held"
    wire.referee.journal.close()
    with Wire(SMALL, tmp_path / "data", wire.kernel) as again:
        again.wait(60)
        (held,) = again.state()["held"]
        assert held["told"] == "The bronze key tapped at door-101"
        for _ in range(2):
            assert again.client().post(f"/api/held/{held['id']}", json={"count": count, "t": 30}).json["ok"]
        assert again.report("door-101", boot="lost", uid=BRONZE, at_ms=5) == "held"
        assert (again.state()["held"], again.referee.last_line, again.times()) == ([], lines, [30] * count)


@pytest.mark.parametrize("heard_in", ["this round", "the last round"])
def test_taps_count_in_order_though_the_hub_was_killed_just_after_first_hearing_their_node(
    wire, tmp_path, heard_in
):
    wire.wait(10)
    wire.heartbeat("door-101", 1_000, boot="old")
    if heard_in == "the last round":
        wire.do("end")
        wire.do("confirm_result")
        assert (
            wire.client()
            .post("/evening/round", json={"stalker": "sam", "playing": ["ana", "ben"]})
            .json["ok"]
        )
        wire.gateway.work()
        wire.do("start")
    began = wire.referee.clock.now()
    wire.referee.close()
    wire.wait(60)
    with Wire(SMALL, tmp_path / "data", wire.kernel) as again:
        for _ in range(2):
            assert again.report("door-101", 1, boot="old", uid=BRONZE, at_ms=3_000, shown="yes") == "unlocked"
            assert again.report("door-101", 2, boot="old", uid=ANA, at_ms=4_000) == "passed"
        assert (again.times(), again.alerts()) == ([began + 2, began + 3], [])


def test_a_held_tap_that_showed_green_is_not_called_refused(wire):
    assert wire.report("door-101", boot="lost", uid=BRONZE, at_ms=5, shown="yes") == "held"
    assert (len(wire.state()["held"]), wire.alerts()) == (1, [])
