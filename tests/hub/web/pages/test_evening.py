"""Latecomers, the next round, and deleting the players' data."""

import re

import pytest

from hub.rules.viewer import Viewer
from props.gamefile import read_game
from tests.hub.web.pages.reading import inputs, post, variant, words
from tests.hubs import SHIP, DeskHub

CAST = {"stalker": "ana", "playing": ["sam", "ana", "ben"]}


def finish(desk):
    for action in ("end", "confirm_result"):
        assert desk.do(action).ok


def test_latecomers_get_ids_of_their_own_and_one_who_left_gets_theirs_back(desk):
    desk.do("start")
    desk.do("quit", player="ben")
    for name in ("Дима", "Ольга", "Ball 1", "BEN"):
        assert post(desk.client("host"), "/players/join", name=name).json["code"] == "joined"
    assert post(desk.client(), "/players/join", name="Ana").json["code"] == "already_playing"
    assert len(desk.referee.game.victims_left()) == 6
    assert post(desk.client("ana"), "/players/join", name="Eve").status_code == 403


def test_a_host_gets_the_sign_in_of_a_latecomer_whom_he_has_just_added_and_no_other(desk):
    desk.do("start")
    host = desk.client("host")
    post(host, "/players/join", name="Dee")
    post(host, "/players/join", name="Ana")
    post(desk.client(), "/players/join", name="Eli")
    assert re.findall("/links/(player:[a-z]+)", host.get("/players").text) == ["player:dee"]
    shown = words(host.get("/links/player:dee"))
    assert desk.hub.link(Viewer("player", "dee")) in shown
    assert "Revoke" not in shown
    assert post(host, "/links/player:dee/revoke").status_code == 403
    assert [host.get(f"/links/player:{other}").status_code for other in ("ana", "eli")] == [403, 403]
    desk.wait(601)
    assert host.get("/links/player:dee").status_code == 403


def test_after_deleting_everyone_a_new_cast_needs_no_file(desk):
    master = desk.client()
    post(master, "/evening/forget")
    for name in ("Uma", "Vic"):
        post(master, "/players/join", name=name)
    assert "Choose one stalker" in words(master.get("/"))
    for stalker in ("vic", "uma"):
        assert (
            post(master, "/players/stalker", stalker=stalker).json["message"]
            == f"{stalker.title()} is the stalker."
        )
    assert desk.do("start").ok
    assert (desk.referee.game.stalker, desk.referee.game.victims_left()) == ("uma", ["vic"])
    assert "cannot change" in post(master, "/players/stalker", stalker="vic").json["message"]
    assert post(desk.client("host"), "/players/stalker", stalker="vic").status_code == 403


@pytest.mark.parametrize(("stalker", "sees_the_list"), [("sam", True), ("ana", False)])
def test_a_host_is_led_to_the_hiding_list_only_if_he_stays_the_stalker(desk, stalker, sees_the_list):
    host = desk.client("host")
    answer = post(host, "/evening/round", **CAST | {"stalker": stalker}, plan=True).json
    assert ("bronze key" in words(host.get(answer["go"])).lower()) == sees_the_list
    assert ("Show them the host’s sign-in" in answer["message"]) != sees_the_list


def test_one_who_joins_before_the_start_gets_a_weapon(desk):
    assert "weapon" in post(desk.client(), "/players/join", name="Dee").json["message"]
    assert desk.do("start").ok


def test_a_host_can_dismiss_the_alerts_that_the_confirmed_result_shows_him(desk):
    desk.do("start")
    desk.do("help", player="ana")
    finish(desk)
    host = desk.client("host")
    (dismissal,) = [given for given in inputs(host.get("/")) if given.get("do") == "dismiss"]
    assert post(host, "/api/actions", **dismissal).json["ok"]


def test_a_new_round_waits_for_the_result_keeps_tags_and_sign_ins_and_is_made_once(desk):
    master, ana = desk.client(), desk.client("ana")
    desk.do("enrol", thing="ana", uid="C0000001", replace=True)
    desk.do("start")
    form = CAST | {"round": desk.referee.round}
    assert post(master, "/evening/round", **form).json["code"] == "wrong_phase"
    finish(desk)
    for _ in range(2):
        assert post(master, "/evening/round", **form).json["ok"]
    game = desk.referee.game
    assert (desk.hub.rounds.numbers(), game.phase, game.stalker) == ([1, 2], "setup", "ana")
    assert game.setup.players["ana"].tags == ("C0000001",)
    assert "sam" in game.venue.signs
    assert "Stalker" in words(ana.get("/"))
    assert "Onlooker" in words(desk.client("cho").get("/"))
    with desk.hub.rounds.read(1) as archived:
        assert archived.last_line() == 4


def test_a_fresh_plan_can_be_started_and_lists_only_what_must_move(desk):
    desk.do("start")
    desk.do("take", player="ben", prop="ball-1")
    finish(desk)
    left = dict(desk.referee.game.spots)
    assert post(desk.client(), "/evening/round", **CAST, plan=True, depth=2).json["ok"]
    game, page = desk.referee.game, desk.client().get("/setup").text
    for prop in game.venue.sought:
        must_move = left[prop][:3] != game.spots[prop][:3]
        assert (f'data-key="{prop}"' in page) == must_move, prop
    assert "Ball 1, from Ben" in page
    assert desk.do("start").ok


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"stalker": "ana", "playing": ["ana"]}, "Nobody would be a victim"),
        ({"stalker": "eve", "playing": ["ana"]}, "Pick the stalker"),
        ({"stalker": "ana", "playing": [{}]}, "playing:"),
        (CAST | {"plan": True, "depth": "deep"}, "depth:"),
        (CAST | {"plan": True, "depth": 9}, "9"),
    ],
)
def test_a_round_that_cannot_be_had_says_why(desk, form, message):
    response = post(desk.client(), "/evening/round", **form)
    assert (response.status_code, desk.hub.rounds.numbers()) == (400, [1])
    assert message in response.json["message"]


def test_the_teardown_list_says_where_each_prop_was_last_seen(desk):
    desk.do("start")
    desk.do("take", player="ben", prop="ball-1")
    desk.do("attach", prop="key-gold", door="exit-east")
    teardown = words(desk.client().get("/evening")).partition("Teardown")[2]
    assert "The gold key on the east exit" in teardown
    assert "Room 202 Ball 3" in teardown
    assert "With Ben Ball 1" in teardown


def test_deleting_the_players_data_leaves_no_name_on_the_disk(desk):
    desk.do("join", player="zoltan", name="Zoltan Quigley")
    zoltan = desk.client("zoltan")
    post(desk.client(), "/evening/round", stalker="zoltan", playing=["ana"])
    desk.do("hint", text="Zoltan, go home")
    assert post(desk.client(), "/evening/forget", round="an older one").json["code"] == "stale"
    assert post(desk.client(), "/evening/forget", round=desk.referee.round).json["ok"]

    for path in desk.hub.settings.data.rglob("*"):
        assert path.is_dir() or b"zoltan" not in path.read_bytes().lower(), path
    assert zoltan.get("/").status_code == 401
    setup = desk.referee.game.setup
    assert (setup.players, setup.props["key-bronze"].tags) == ({}, ("000B1234",))
    for who in ("gm", "host"):
        for path in ("/", "/setup", "/players", "/evening"):
            assert desk.client(who).get(path).status_code == 200


def test_the_page_names_what_deleting_leaves_and_writing_back_clears_the_file(desk):
    master, settings = desk.client(), desk.hub.settings
    (bundle := settings.data / "bundles" / "hub").mkdir(parents=True)
    answer = post(master, "/evening/forget").json
    page = words(master.get(answer["go"]))
    assert str(settings.game) in page
    assert not bundle.exists()
    assert read_game(settings.game).game.players
    assert post(master, "/setup/save").json["ok"]
    assert not read_game(settings.game).game.players


def test_the_shared_pages_serve_another_game(tmp_path):
    with DeskHub(variant(SHIP, tmp_path), tmp_path / "data") as desk:
        master = desk.client()
        for path in ("/setup", "/players", "/journal", "/nodes", "/evening"):
            assert not [given for given in inputs(master.get(path)) if given.get("do") == "placing"]
            assert desk.referee.game.setup.title in words(master.get(path))
        assert desk.hub.link(Viewer("screen")) in master.get("/links/screen").text
        assert master.get("/links/host").status_code == 404
        finish(desk)
        assert post(master, "/evening/round").json["ok"]
        assert post(master, "/evening/forget").json["ok"]
        assert not desk.referee.game.setup.players
