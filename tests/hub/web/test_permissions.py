"""What the frame keeps from each role, whatever the game's own rules allow."""

import pytest

from hub.rounds import begin_round
from hub.rules.verdict import accept
from hub.web.acting import MOST_CODES
from props.gamefile import read_game
from tests.hub.web.pages.reading import post
from tests.hubs import SMALL, DeskHub


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path) as desk:
        desk.do("start")
        yield desk


def send(desk, who, **given):
    return post(desk.client(who), "/api/actions", **given).status_code


def state(desk, who):
    return desk.client(who).get("/api/state").json


def test_the_screen_sends_nothing_whatever_the_rules_permit(desk, monkeypatch):
    monkeypatch.setattr(type(desk.referee.game), "permit", lambda _game, _viewer, given, _scanned: given)
    assert [send(desk, who, do="tick") for who in ("screen", "ana")] == [403, 200]


@pytest.mark.parametrize("do", ["help", "safe"])
def test_a_player_calls_and_answers_for_herself_alone_whatever_the_rules_permit(desk, monkeypatch, do):
    assert send(desk, "ana", do=do, player="ben") == 403
    monkeypatch.setattr(type(desk.referee.game), "permit", None)
    assert send(desk, "ana", do=do, player="ana") == 200


def test_all_but_the_game_master_read_a_verdict_as_the_game_words_it_for_them(desk, monkeypatch):
    monkeypatch.setattr(type(desk.referee.game), "verdict_for", lambda *_: accept("noted", "Veiled."))
    move = {"do": "arrive", "player": "ana", "at": "hall-2"}
    codes = [post(desk.client(who), "/api/actions", **move).json["code"] for who in ("ana", "gm")]
    assert codes == ["noted", "arrived"]


def test_a_player_cannot_dismiss_the_hubs_alerts_nor_try_many_codes_at_once(desk):
    desk.hub.notices.post("help", "Ben calls.", "ben")
    assert send(desk, "ana", do="dismiss", alert="hub:help:ben") != 200
    assert desk.hub.notices.standing()
    assert send(desk, "ana", do="take", player="ana", prop="ball-1", code=["0"] * (MOST_CODES + 1)) == 400


@pytest.mark.parametrize(
    ("who", "path", "given"),
    [
        ("host", "/api/held/1", {"count": False}),
        ("host", "/evening/forget", {}),
        ("ana", "/api/clock", {"unix_ms": 0}),
        ("screen", "/api/clock", {"unix_ms": 0}),
    ],
)
def test_in_mid_game_these_are_the_game_masters(desk, who, path, given):
    desk.referee.hold("wand", {"do": "button", "node": "wand"}, "wand/old/1")
    assert [post(desk.client(it), path, **given).status_code for it in (who, "gm")] == [403, 200]


def test_a_victim_cannot_claim_her_own_death_nor_the_stalker_place_props_in_mid_game(desk):
    desk.do("placing", on=True)
    assert send(desk, "ana", do="claim", blow="kill", player="ana") == 403
    assert send(desk, "sam", do="place", prop="ball-1", at="hall-2") == 403


def test_a_hint_reaches_only_those_whom_it_is_for(desk):
    desk.do("hint", text="For all")
    desk.do("hint", text="For Ana", player="ana")
    assert [len(state(desk, who)["hints"]) for who in ("gm", "ana", "ben", "screen")] == [2, 2, 1, 0]


def test_the_roll_is_the_staffs_and_what_follows_taps_is_kept_from_a_host_who_hunts(desk):
    desk.hub.notices.post("shown_but_refused", "Door 101 showed green.")
    host, master = state(desk, "host"), state(desk, "gm")
    assert (host["alerts"], len(master["alerts"])) == ([], 1)
    assert {"held", "last_line"} <= master.keys() - host.keys()
    assert ["silent_s" in it["nodes"]["wand"] for it in (host, master)] == [False, True]
    assert ["roll_call" in state(desk, who) for who in ("host", "ana", "screen")] == [True, False, False]


def test_a_cookie_stays_dead_once_its_owner_has_a_new_link(desk):
    phone = desk.app.test_client()
    phone.get("/in/" + desk.client().get("/api/links").json["ana"]["token"])
    assert phone.get("/api/state").status_code == 200
    desk.hub.secret_store.revoke("players", ["ana"])
    desk.client().get("/api/links")
    assert phone.get("/api/state").status_code == 401


def test_a_player_who_has_left_the_game_is_signed_out(desk):
    desk.do("join", player="dee", name="Dee")
    dee = desk.client("dee")
    assert dee.get("/api/state").status_code == 200
    begin_round(desk.referee, desk.hub.rounds, read_game(SMALL))
    assert dee.get("/api/state").status_code == 401
