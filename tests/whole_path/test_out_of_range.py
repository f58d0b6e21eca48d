import pytest

from tests.nodes.wifi import Wifi
from tests.parts import until
from tests.whole_path.night import ANA, BEN, BRONZE, SAM, SILVER


@pytest.fixture
def wifi(mosquitto):
    with Wifi(mosquitto.address) as wifi:
        yield wifi


def test_a_wand_is_away_for_twenty_minutes_and_reports_in_order(wifi, long_night):
    night = long_night
    wand = night.pi("wand", "unclaimed", wifi.address)
    until(lambda: night.node("wand")["online"])
    wifi.in_range = False
    moments = []
    for uid in (BEN, ANA, SAM):
        night.skip(300)
        before = night.state()["t"]
        wand.touch(uid)
        moments.append((before, night.state()["t"]))
    night.skip(200)
    assert night.do("kill", player="ana", at="hall-1")["code"] == "killed"
    night.skip(100)
    wand.shows("no-hub")
    until(lambda: not night.node("wand")["online"] and wand.flashes.count("saved") == 3)
    assert night.taps() == []

    wifi.in_range = True
    wand.settles()
    wand.shows("over")
    assert [entry["input"]["uid"] for entry in night.taps()] == [BEN, ANA, SAM]
    for entry, (before, after) in zip(night.taps(), moments, strict=True):
        assert before - 0.01 <= entry["t"] <= after + 5
    # Her touch came before her death, though the hub heard of it later.
    assert night.state()["winner"] == "victims"
    assert night.state()["players"]["ana"]["role"] == "victim"
    assert "yes" not in wand.flashes


def test_a_door_answers_its_own_key_with_no_hub(wifi, night):
    door = night.pi("door-101", "locked", wifi.address)
    wifi.in_range = False
    door.touch(SILVER)
    until(lambda: door.flashes == ["read", "saved"])
    assert (0, 1, 0) not in door.colours
    door.touch(BRONZE)
    until(lambda: door.flashes[2:] == ["read", "yes"] and (0, 1, 0) in door.colours)

    wifi.in_range = True
    door.shows("unlocked")
    assert night.codes() == ["wrong_key", "unlocked"]
    assert "shown_but_refused" not in night.alerts()


def test_a_green_that_the_hub_refuses_is_told_to_the_game_master(wifi, night):
    door = night.pi("door-101", "locked", wifi.address)
    wifi.in_range = False
    night.do("pause")
    night.skip(5)
    door.touch(BRONZE)
    until(lambda: door.flashes == ["read", "yes"])
    wifi.in_range = True
    until(lambda: "shown_but_refused" in night.alerts())
    assert night.codes() == ["not_running"]
