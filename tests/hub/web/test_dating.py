"""A deed that a phone did out of reach counts when it was done, but not before the hub last heard from it."""

import pytest

from hub.web.dating import MOST_EXCUSED, WAITING_COOKIE
from tests.hub.web.pages.reading import words
from tests.hubs import SMALL, DeskHub

MOVE = {"do": "arrive", "player": "ana", "at": "hall-2"}


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as desk:
        desk.do("start")
        desk.wait(10)
        desk.client("ana").get("/")
        desk.wait(90)
        yield desk


def send(desk, age, given=MOVE, who="ana"):
    return desk.client(who).post("/api/actions", json=given, headers={"Pfahler-Age": str(age)})


def dated(desk, age, given=MOVE):
    return desk.referee.journal.entry(send(desk, age, given).json["line"]).t


def test_deeds_count_when_they_were_done_and_keep_their_order(desk):
    assert [dated(desk, age) for age in (70, 40, 60, 1, 30)] == [30, 60, 60, 100, 100]
    feed = words(desk.client().get("/journal"))
    assert "Ana’s phone · done out of reach, and sent 1:10 later" in feed
    assert feed.count("out of reach") == 3


def test_a_deed_is_decided_by_the_game_as_it_then_was(desk):
    desk.do("pause")
    assert [send(desk, age).json["code"] for age in (30, 0)] == ["arrived", "not_running"]


@pytest.mark.parametrize("path", ["/", "/api/state", "/no-such-page"])
def test_no_deed_is_dated_before_the_last_word_from_its_phone(desk, path):
    assert dated(desk, 1e9) == 10
    desk.client("ana").get(path)
    desk.wait(20)
    desk.client("ben").get(path)
    assert dated(desk, 50) == 100


@pytest.mark.parametrize(("loads", "t"), [(MOST_EXCUSED, 50), (MOST_EXCUSED + 1, 100)])
def test_a_few_page_loads_may_get_in_ahead_of_the_deeds(desk, loads, t):
    phone = desk.client("ana")
    phone.set_cookie(WAITING_COOKIE, "1")
    for _ in range(loads):
        phone.get("/api/state")
    assert dated(desk, 50) == t


def test_a_call_for_help_counts_now_and_leaves_the_waiting_deeds_their_dates(desk):
    assert [dated(desk, age, {"do": "help", "player": "ana"}) for age in (50, 0)] == [100, 100]
    assert dated(desk, 40) == 60


def test_after_a_restart_a_deed_is_dated_no_earlier_than_its_senders_last_line(desk, tmp_path):
    assert dated(desk, 80) == 20
    desk.referee.journal.close()
    with DeskHub(SMALL, tmp_path / "data", desk.kernel) as restarted:
        assert [dated(restarted, age) for age in (95, 30)] == [20, 70]


@pytest.mark.parametrize("age", ["soon", "-1", "nan", "inf", ""])
def test_an_age_that_is_no_number_of_seconds_is_refused(desk, age):
    assert (send(desk, age).status_code, desk.referee.last_line) == (400, 1)


def test_a_field_may_hold_a_cards_code_in_place_of_its_id(desk):
    def take(code):
        return send(desk, 5, {"do": "take", "player": "ana", "prop": {"code": code, "of": "props"}}).json

    codes = desk.hub.secret_store.secrets("codes", ["doors/door-101", "props/ball-1"])
    assert take("0")["message"] == "Nothing in this game bears that code."
    assert take(codes["doors/door-101"])["message"] == "That cannot be done with the card that you scanned."
    assert take(codes["props/ball-1"].lower())["code"] == "taken"
    assert desk.referee.journal.entry(2).input == {"do": "take", "player": "ana", "prop": "ball-1"}
