"""Signing in, error pages, links, and the cost of the dashboard."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image

from hub.referee.live import Arrival
from hub.web.markup import dial
from tests.hub.web.pages.reading import inputs, post, words
from tests.hubs import TOKEN, viewer


def test_a_scan_before_signing_in_is_taken_up_afterwards(desk):
    phone, path = desk.app.test_client(), f"/c/{desk.hub.secret_store.secret('codes', 'props/ball-1')}"
    asked = phone.get(path)
    assert asked.status_code == 401
    assert f'name="then" value="{path}"' in asked.text
    wrong = phone.post("/in", data={"token": "wrong", "then": path})
    assert "That sign-in is wrong" in wrong.text
    assert f'value="{path}"' in wrong.text
    right = phone.post(
        "/in", data={"token": desk.hub.token(viewer("ana")), "then": path}, follow_redirects=True
    )
    assert "Ball 1" in words(right)
    phone.post("/out")
    assert phone.get("/").status_code == 401


@pytest.mark.parametrize("then", ["//elsewhere.test", "http://elsewhere.test/c/ABCDE", "/c/../in/x"])
def test_signing_in_never_leads_off_the_hub(desk, then):
    assert desk.app.test_client().post("/in", data={"token": TOKEN, "then": then}).location == "/"


@pytest.mark.parametrize(("path", "status"), [("/journal", 403), ("/c/22222", 404), ("/nowhere", 404)])
def test_a_players_error_page_is_html_and_keeps_the_help_button(desk, path, status):
    response = desk.client("ana").get(path)
    assert (response.status_code, response.mimetype) == (status, "text/html")
    assert "Hold for help" in response.text


def test_errors_are_json_for_programs(desk):
    assert desk.client().get("/api/nowhere").json["error"] == "not_found"
    assert post(desk.client("ana"), "/nodes/blink", node="wand").json["error"] == "forbidden"
    assert post(desk.client(), "/nodes/blink", node="wand").json["code"] == "offline"


@pytest.mark.parametrize("who", ["host", "screen", "ana"])
def test_a_link_is_shown_with_its_qr_code_and_can_be_revoked(desk, who):
    old, path = desk.hub.link(viewer(who)), f"/links/{viewer(who)}"
    source = re.search('class="qr" src="([^"]*)"', desk.client().get(path).text)[1]
    picture = Image.open(BytesIO(b64decode(source.partition(",")[2])))
    assert [code.text for code in zxingcpp.read_barcodes(picture.convert("L"))] == [old]
    client = desk.client(who)
    assert post(desk.client(), f"{path}/revoke").json["ok"]
    assert client.get("/").status_code == 401
    assert desk.hub.link(viewer(who)) != old


def test_a_key_that_was_taken_at_a_node_can_be_used_by_phone(desk):
    desk.do("start")
    desk.do("take", player="ana", prop="key-bronze")
    ana = desk.client("ana")
    page = ana.get(f"/c/{desk.hub.secret_store.secret('codes', 'doors/door-101')}")
    (attach,) = [it for it in inputs(page) if (it.get("do"), it.get("door")) == ("attach", "door-101")]
    assert post(ana, "/api/actions", **attach).json["code"] == "unlocked"


def test_a_door_offers_the_key_scanned_last_whatever_older_tabs_fetch(desk):
    desk.do("start")
    ana = desk.client("ana")
    ball, key, door = desk.hub.secret_store.secrets(
        "codes", ["props/ball-1", "props/key-bronze", "doors/door-101"]
    ).values()
    ana.get(f"/c/{key}")
    ana.get(f"/c/{ball}", headers={"Pfahler-Refetch": "1"})
    assert "Unlock it with the bronze key" in words(ana.get(f"/c/{door}"))


def test_node_health_shows_what_a_node_reports(desk):
    roster = desk.hub.gateway.roster
    roster.hear("wand", "boot")
    roster.note_health(
        "wand", {"rtt_ms": 12.3, "rssi": -81, "reader": "fault", "low_voltage": True, "outbox": 3}
    )
    desk.wait(2)
    assert "2 s ago 12 ms -81 dBm Weak Fault Low voltage 3 waiting" in words(desk.client().get("/nodes"))


def test_the_dashboard_does_no_more_work_for_a_long_journal(desk):
    def database_steps(more_lines):
        desk.referee.decide(
            [Arrival(desk.referee.clock.now(), {"do": "tick"}, "gm") for _ in range(more_lines)]
        )
        desk.client().get("/")
        steps = []
        desk.referee.journal.reader._db.set_progress_handler(lambda: steps.append(1), 10)
        assert desk.client().get("/").status_code == 200
        desk.referee.journal.reader._db.set_progress_handler(None, 0)
        return len(steps)

    assert database_steps(50) * 1.5 > database_steps(3000) > 0
    desk.do("start")
    assert database_steps(50) * 1.5 > database_steps(3000) > 0
    assert "before=6002" in desk.client().get("/journal").text


@pytest.mark.parametrize("written", ["+1 (610) 555-0100", "Sam, room 12: +1 610.555.0100"])
def test_a_phone_number_is_dialled_without_the_words_round_it(written):
    assert dial(written) == "tel:+16105550100"
