import threading
from collections import Counter
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from hub.app.demo import running_demo
from hub.demo.stage import Stage
from hub.games.ship.demo import SHOW, VISITOR, calendar
from hub.rules.viewer import Viewer
from tests.hub.games.ship.rules.crossing import Crossing
from tests.hubs import DeskHub
from tests.parts import until


@pytest.mark.parametrize("first", ["2027-03-13T00:59", "2027-11-06T00:59", "2026-12-27T12:00"])
def test_at_any_hour_central_is_open_and_no_panel_is_near(first):
    zone = ZoneInfo("America/New_York")
    for hours in range(48):
        now = (datetime.fromisoformat(f"{first}Z") + timedelta(hours=hours)).astimezone(zone)
        game = Crossing(**calendar(now)).game
        assert game.epoch.timestamp() == now.timestamp()
        assert (game.central_is_open, game.is_quiet) == (True, False)
        assert game.central_hours.next_change(0) > 10 * 3600
        assert game.quiet_hours.next_change(0) > 2 * 3600


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr("hub.referee.live.SystemRandom", lambda: Random(1886))
    (tmp_path / "ship.toml").write_text(SHOW.game_text(), encoding="utf-8")
    with DeskHub(tmp_path / "ship.toml", tmp_path / "data") as desk:
        yield desk


def play(desk, turns):
    stage = Stage(desk.referee, {}, threading.Event())
    company = SHOW.troupe(stage, 1)
    for _ in range(turns):
        stage.look()
        desk.wait(company.play())
    return list(desk.referee.journal.entries(0, 10_000))


def test_the_passengers_play_all_of_the_game_and_send_only_what_a_phone_may(desk):
    entries = play(desk, 400)
    codes = Counter(entry.verdict.code for entry in entries)
    wanted = "online sent read obtained ask_gm stowed given deposited withdrawn fighting fought left healed"
    wanted += " paid used found noted scheduled confided damaged credited debited planted removed"
    assert set(wanted.split()) <= codes.keys()
    assert {entry.verdict.code for entry in entries if not entry.verdict.ok} <= {"ask_gm", "offline"}
    assert "write_back" in {entry.input["do"] for entry in entries}
    assert any(entry.input.get("kind") for entry in entries)
    setup = desk.referee.setup
    assert (len(setup.players), setup.players["hugo"].played_by) == (12, "The understudy")
    assert "magnifying glass" in setup.routine
    for entry in entries:
        if player := entry.sender.partition("player:")[2]:
            sent = {field: value for field, value in entry.input.items() if field != "rolled"}
            assert desk.referee.game.permit(
                Viewer("player", player), sent, frozenset({f"items/{sent.get('item')}"})
            )
    assert [entry.input["do"] for entry in entries if entry.sender == f"player:{VISITOR}"] == ["badge"]


def test_the_passengers_answer_the_visitor(desk):
    for player in (VISITOR, "finn"):
        desk.do("badge", player=player, on=True)
    desk.do("challenge", player=VISITOR, to="finn")
    play(desk, 16)
    assert desk.referee.game.state()["fights"]["fight-1"]["fighters"]["finn"]["declared"]


def test_in_the_demo_passengers_board_at_real_stations_and_write():
    with running_demo("ship", port=0, pace=50) as hub:
        until(lambda: hub.referee.snapshot().letters, "a letter")
        assert hub.referee.snapshot().visits
