import pytest
from playwright.sync_api import expect

from hub.games.psychostalker.rehearsal.background import Rehearsals
from hub.games.psychostalker.rehearsal.rehearse import rehearse
from tests.browser import check_access, chromium
from tests.hubs import SHIP, SMALL, DeskHub, live_hub, viewer
from tests.parts import until


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """At the lowest, a rehearsal gets next to no time beside the other tests."""
    monkeypatch.setattr("hub.games.psychostalker.rehearsal.rehearse.LOWEST_PRIORITY", 0)


@pytest.fixture
def chase(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as chase:
        yield chase


def rehearsed(chase, games):
    assert chase.client().post("/rehearsal", json={"games": games}).json["ok"]
    rehearsal = chase.hub.parts[Rehearsals].latest
    until(lambda: not rehearsal.is_running, "the rehearsal")
    return rehearsal


@pytest.mark.slow
def test_the_page_draws_what_the_command_reports(tmp_path):
    with live_hub(SMALL, tmp_path / "data") as hub, chromium() as browser:
        found = rehearse(hub.referee.setup, 100, cores=1)
        page = browser.open(hub.link(viewer("gm")))
        page.get_by_role("link", name="Rehearsal").click()
        page.get_by_role("button", name="Play 100 games").click()
        expect(page.locator("#wins h2")).to_have_text("Who wins, in 100 games")
        expect(page.locator("#wins tr").first).to_contain_text(f"{found['wins']['victims']['games']}%")
        expect(page.locator("#deadliest tr").first).to_contain_text(found["deadliest"][0]["name"])
        expect(page.locator(".histogram li")).to_have_count(len(found["lengths"]))
        check_access(page)
        phone = browser.open(hub.link(viewer("host")), phone=True)
        phone.goto("/rehearsal")
        check_access(phone)
        assert hub.referee.last_line == 0


def test_it_plays_the_props_where_they_were_placed_and_says_when_they_move_again(chase):
    chase.do("place", prop="ball-1", at="room-202")
    assert rehearsed(chase, 1).setup.props["ball-1"].at == "room-202"
    assert "has changed" not in chase.client().get("/rehearsal").text
    chase.do("place", prop="ball-1", at="hall-2")
    assert "has changed" in chase.client().get("/rehearsal").text


def test_one_runs_at_a_time_and_can_be_stopped(chase):
    client = chase.client()
    client.post("/rehearsal", json={"games": 5000})
    client.post("/rehearsal", json={"games": 10})
    assert "of 5000 games played" in client.get("/rehearsal").text
    client.post("/rehearsal/stop", json={})
    assert "Play 100 games" in client.get("/rehearsal").text


def test_a_set_up_that_cannot_start_is_not_rehearsed(chase):
    chase.do("place", prop="key-bronze", at="room-101")
    answer = chase.client().post("/rehearsal", json={"games": 10}).json
    assert answer["code"] == "bad_setup"
    assert "behind the bronze lock" in answer["message"]


@pytest.mark.parametrize("games", [0, 5001, "ten", True, None])
def test_a_bad_number_of_games_is_refused(chase, games):
    assert chase.client().post("/rehearsal", json={"games": games}).status_code == 400


def test_it_is_only_for_those_who_may_know_the_set_up(chase):
    assert chase.client("host").get("/rehearsal").status_code == 200
    chase.do("start")
    for who in ("host", "ana", "screen"):
        client = chase.client(who)
        asked = [
            client.get("/rehearsal"),
            *(client.post(p, json={}) for p in ("/rehearsal", "/rehearsal/stop")),
        ]
        assert [answer.status_code for answer in asked] == [403] * 3


def test_a_real_hub_has_no_demo_and_ship_has_no_rehearsal(chase, tmp_path):
    assert chase.client().post("/demo/tap", json={"node": "wand", "tag": "sam"}).status_code == 404
    assert "Take over" not in chase.client().get("/").text
    with DeskHub(SHIP, tmp_path / "ship") as voyage:
        assert voyage.client().get("/rehearsal").status_code == 404
