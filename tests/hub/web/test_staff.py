"""Named links for the staff, and the cookies of every release."""

import hmac
import re

import pytest

from hub.web.staff import MOST_MEMBERS
from tests.hub.web.pages.reading import post, words
from tests.hubs import SHIP, SMALL, DeskHub, viewer


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as desk:
        yield desk


def member(desk, name, role="gm"):
    """A browser that has opened a new member's link."""
    assert post(desk.client(), "/staff", name=name, role=role).json["ok"]
    sheet = desk.client().get("/staff/link", query_string={"member": f"{role}:{name}"}).text
    browser = desk.app.test_client()
    assert browser.get(re.search(r"/in/[0-9a-f]{32}", sheet)[0]).status_code == 303
    return browser


def test_the_feed_says_who_did_what_and_one_link_is_revoked_alone(desk):
    dana, zoe = member(desk, "Dana"), member(desk, 'Dr. Zoë: "<b>;', "host")
    # Each has keys of their own.
    for browser, action in ((dana, "start"), (zoe, "pause")):
        assert browser.post("/api/actions", json={"do": action}, headers={"Idempotency-Key": "1"}).json["ok"]
    page = desk.client().get("/journal")
    assert re.search(r'paused.*Dr. Zoë: "<b>; \(host\).*Dana \(game master\)', words(page))
    assert zoe.get("/api/journal").status_code == 403

    assert post(desk.client(), "/staff/revoke", member="gm:Dana").json["ok"]
    everyone = [dana, zoe, desk.client(), desk.client("host")]
    assert [browser.get("/api/state").status_code for browser in everyone] == [401, 200, 200, 200]
    member(desk, "Dana")
    assert dana.get("/api/state").status_code == 401


def test_only_the_hubs_own_link_manages_named_links(desk):
    for browser in (member(desk, "Dana"), desk.client("host"), desk.client("ana")):
        assert "/staff" not in browser.get("/").text
        assert browser.get("/staff/link?member=gm:Dana").status_code == 403
        assert post(browser, "/staff", name="Spare", role="gm").status_code == 403
        assert post(browser, "/staff/revoke", member="gm:Dana").status_code == 403


@pytest.mark.parametrize("name", ["gm", "host", "cookies", "broker", "player:ana", "gm:"])
def test_no_other_secret_is_shown_or_revoked_as_a_named_link(desk, name):
    assert desk.client().get("/staff/link", query_string={"member": name}).status_code == 404
    assert post(desk.client(), "/staff/revoke", member=name).status_code == 400


def test_a_cookie_cannot_be_given_another_name(desk):
    browser = member(desk, "Dana", "screen")
    member(desk, "Eli")
    signature = browser.get_cookie("pfahler").value.rpartition(".")[2]
    for name in ("gm", "gm:Dana", "gm:Eli", "screen"):
        browser.set_cookie("pfahler", f"{name}.{signature}")
        assert browser.get("/api/state").status_code == 401


def test_names_are_checked(desk, tmp_path):
    def add(name, role="gm"):
        answer = post(desk.client(), "/staff", name=name, role=role).json
        return answer.get("code") or answer["error"]

    assert [add(name) for name in (" ", "x" * 41, "a\0b", 7)] == ["unreadable"] * 4
    assert [add("Dana", "player"), add("Dana", [])] == ["unreadable"] * 2
    assert [add("Dana"), add(" Dana "), add("DANA"), add("Dana", "host")] == ["noted"] * 2 + [
        "name_taken"
    ] * 2
    desk.hub.secret_store.secrets("staff", [f"gm:{number}" for number in range(MOST_MEMBERS - 1)])
    assert add("Eli") == "too_many"
    with DeskHub(SHIP, tmp_path / "ship") as ship:
        assert post(ship.client(), "/staff", name="Dana", role="host").status_code == 400


@pytest.mark.parametrize("who", ["gm", "host", "ana"])
def test_a_cookie_of_format_1_still_signs_in(desk, who):
    key, name = desk.hub.secret_store.secret("staff", "cookies").encode(), viewer(who)
    signature = hmac.digest(key, f"{name}/{desk.hub.token(name)}".encode(), "sha256").hex()
    browser = desk.app.test_client()
    browser.set_cookie("pfahler", f"{name}.{signature}")
    assert browser.get("/api/state").json["viewer"] == name._asdict()
    browser.set_cookie("pfahler", f"{name}.{signature[::-1]}")
    assert browser.get("/api/state").status_code == 401
