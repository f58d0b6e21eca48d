"""A call for help always arrives, and stays until the all-clear."""

import resource
import socket
import sys
import threading
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest
from werkzeug.exceptions import ServiceUnavailable

from hub import notices
from hub.web import acting, connections, streams
from tests.hub.app.library.libraries import live_library
from tests.hub.web.pages.reading import words
from tests.hubs import SHIP, SMALL, Api, DeskHub, HubProcess, viewer

# Runs the hub with these limits on open files.
LIMITED = (
    "import resource, runpy; resource.setrlimit(resource.RLIMIT_NOFILE, ({}, {})); "
    "runpy.run_module('hub', run_name='__main__')"
)


@pytest.fixture
def desk(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as desk:
        desk.do("start")
        yield desk


def test_a_call_that_comes_just_as_a_streams_wait_runs_out_is_sent(desk, monkeypatch):
    def run_out_and_then_call(_):
        monkeypatch.undo()
        desk.do("help", player="ana")
        desk.streams.refresh()
        return False

    stream = desk.streams.open(viewer("gm"), lambda: True)
    events = desk.streams.events(stream, lambda: False)
    assert b'"help":[]' in next(events)
    monkeypatch.setattr(stream.changed, "wait", run_out_and_then_call)
    assert next(events).startswith(b"event: ping")
    monkeypatch.setattr(streams, "PING_S", 0)
    assert b'"help":[{"player":"ana"' in next(events)


def test_a_call_and_its_all_clear_do_not_wait_for_the_next_refresh(desk, monkeypatch):
    monkeypatch.setattr(streams, "REFRESH_S", 3600)
    stream = desk.streams.open(viewer("ben"), lambda: True)
    for given, calls in (({"do": "help", "player": "ana"}, 1), ({"do": "all_clear"}, 0)):
        desk.referee.submit(given)
        (turn := threading.Thread(target=desk.streams.turn, daemon=True)).start()
        turn.join(30)
        assert len(stream.view["help"]) == calls


def test_a_state_that_could_not_be_made_is_sent_at_the_next_turn(desk, monkeypatch):
    stream = desk.streams.open(viewer("ben"), lambda: True)
    desk.do("help", player="ana")
    with monkeypatch.context() as patch:
        patch.setattr(desk.streams.views, "of", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            desk.streams.refresh()
    desk.streams.refresh()
    assert b'"help":[{"player":"ana"' in stream.event


def test_a_flood_of_alerts_pushes_out_only_its_own_kind_from_the_state_and_the_page(desk):
    for code in ("help", "cannot_store", "reader_fault"):
        desk.hub.notices.post(code, f"The one about {code}.", "ana")
    for number in range(2 * notices.MOST):
        desk.hub.notices.post("bad_report", "A node babbles.", str(number))
    codes = [alert["code"] for alert in desk.client().get("/api/state").json["alerts"]]
    assert codes == ["help", "cannot_store", "reader_fault", *["bad_report"] * (notices.MOST - 3)]
    page = words(desk.client().get("/"))
    assert "The one about cannot_store." in page
    assert "All clear, after" not in page
    assert "The one about help." in words(desk.client().get("/journal"))


def test_no_number_of_unstored_calls_pushes_one_out(desk):
    for number in range(notices.MOST + 1):
        desk.hub.notices.post("help", "Somebody calls.", str(number))
    assert len(desk.hub.notices.standing()) == notices.MOST + 1


def test_the_notice_of_an_unstored_call_gives_way_to_the_call_itself(desk):
    def call():
        return desk.client("ana").post("/api/actions", json={"do": "help", "player": "ana"}).status_code

    free_the_disk = desk.fill_the_disk()
    assert (call(), [notice["code"] for notice in desk.hub.notices.standing()]) == (503, ["help"])
    free_the_disk()
    assert (call(), desk.hub.notices.standing()) == (200, [])


@pytest.mark.parametrize("hard", [256, 4096])
def test_a_call_gets_through_900_idle_connections_with_256_open_files(tmp_path, mosquitto, hard):
    soft, own_hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    program = [sys.executable, "-c", LIMITED.format(256, min(hard, own_hard))]
    broker = f"mqtt://127.0.0.1:{mosquitto.address.port}"
    with HubProcess(SMALL, tmp_path / "data", broker, program=program) as hub, ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(2048, own_hard)), own_hard))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, own_hard))
        stream = stack.enter_context(hub.open("/api/stream"))
        for number in range(900):
            idle = stack.enter_context(socket.create_connection(("127.0.0.1", hub.port), timeout=30))
            if number % 2:
                idle.sendall(b"GET / HTTP/1.1\r\nHost: half a request")
        # Idle connections time out after two minutes, and a request here gives up well before that.
        assert hub.do("help", player="ana")["code"] == "help"
        assert any(b'"help":[{"player":"ana"' in line for line in stream)


def test_room_is_made_by_closing_the_longest_idle_connection_and_never_a_stream(monkeypatch):
    closed, server = [], SimpleNamespace(active_channels={})
    for since, requests in ((1, ["a stream"]), (3, []), (2, [])):
        server.active_channels[since] = SimpleNamespace(
            last_activity=since, requests=requests, handle_close=partial(closed.append, since)
        )
    monkeypatch.setattr(connections, "HTTPChannel", lambda server: None)
    for most in (4, 3):
        connections.open_channel(most, server)
    assert closed == [2]


def test_the_roll_call_accounts_for_one_who_went_home_and_the_all_clear_names_the_missing(desk):
    desk.do("quit", player="cho")
    desk.do("help", player="ana")
    for player in ("ana", "sam"):
        desk.do("safe", player=player)
    page = desk.client().get("/nodes")
    assert "1 not in play, and not heard from Mark Cho safe" in words(page)
    assert 'data-confirm="NOT yet safe: Ben. Not in play, and not heard from: Cho. Is the' in page.text

    desk.do("safe", player="ben")
    assert "everyone in play is safe" in words(desk.client().get("/nodes"))
    assert desk.client("cho").get("/api/state").json["safe"] is False
    desk.do("safe", player="cho")
    assert desk.client("cho").get("/api/state").json["safe"] is True
    page = desk.client().get("/nodes")
    assert "Roll call: everyone is safe." in words(page)
    assert 'data-confirm="Is the emergency over?"' in page.text


def test_a_passenger_who_is_off_line_is_on_the_roll_too(tmp_path):
    with DeskHub(SHIP, tmp_path / "data") as desk:
        players = set(desk.referee.setup.players)
        desk.do("help", player=min(players))
        state = desk.client().get("/api/state").json
        assert sorted([*state["roll_call"], *state["roll_absent"]]) == sorted(players)


def test_once_the_game_is_over_the_staff_see_where_the_missing_were_last(desk):
    def sees(who):
        return "Mark Ben safe Last seen at Second floor hall" in words(desk.client(who).get("/nodes"))

    desk.do("arrive", player="ben", at="hall-2")
    desk.do("help", player="ana")
    assert (sees("gm"), sees("host")) == (True, False)
    desk.do("all_clear")
    desk.do("end")
    # The host could still undo the ending, and hunt on.
    assert (sees("gm"), sees("host")) == (True, False)
    desk.do("help", player="ana")
    assert sees("host")
    desk.do("all_clear")
    desk.do("confirm_result")
    assert sees("host")


def test_an_all_clear_does_not_end_a_call_that_its_page_had_not_shown(desk):
    desk.do("help", player="ana")
    stamp = (
        desk.client().get("/nodes").text.partition("all_clear")[2].partition('data-for="')[2].split('"')[0]
    )
    desk.do("help", player="ben")
    late = desk.client().post("/api/actions", json={"do": "all_clear"}, headers={"Pfahler-Drawn-For": stamp})
    assert (late.status_code, len(desk.referee.snapshot().calls)) == (409, 2)


@pytest.mark.slow
def test_the_library_neither_stops_nor_replaces_a_round_until_the_all_clear(tmp_path):
    with live_library(tmp_path) as organiser:
        game, other = organiser.bring(SMALL), organiser.bring(SMALL)
        game.do("play")
        api = Api(organiser.site.hosting.network.own_url)
        api.do("help", player="ana")
        for refusal in (
            game.refusal("play", afresh=True),
            game.refusal("stop"),
            game.refusal("phones", value=False),
            other.refusal("play"),
        ):
            assert "Give the all-clear first" in refusal
        game.do("play")
        assert [call["player"] for call in api.state()["help"]] == ["ana"]
        api.do("all_clear")
        game.do("play", afresh=True)


def test_a_player_who_has_sent_too_much_can_still_call_and_answer(desk):
    ana, limit = desk.client("ana"), desk.app.extensions["pfahler"].actions
    for _ in range(acting.ACTIONS_A_MINUTE):
        limit.count("player:ana")
    answers = [ana.post("/api/actions", json={"do": do, "player": "ana"}) for do in ("quit", "help", "safe")]
    assert [answer.status_code for answer in answers] == [429, 200, 200]


def test_each_emergency_has_a_roll_call_of_its_own_from_its_first_call(desk):
    def safe_after(do, **fields):
        desk.wait(1)
        desk.do(do, **fields)
        roll = desk.client().get("/api/state").json["roll_call"]
        return roll and [player for player, is_safe in roll.items() if is_safe]

    desk.do("help", player="ana")
    desk.do("safe", player="ben")
    assert safe_after("safe", player="cho") == ["ben", "cho"]
    assert safe_after("help", player="cho") == ["ben"]
    assert safe_after("all_clear") is None
    assert safe_after("help", player="ana") == []


def test_one_who_went_home_and_then_calls_is_on_the_roll_and_the_end_stays_the_end(desk):
    desk.do("quit", player="cho")
    desk.do("end")
    desk.do("help", player="cho")
    state = desk.client().get("/api/state").json
    assert (state["phase"], state["roll_call"]["cho"]) == ("over", False)


def test_an_unstored_call_and_its_going_reach_the_staffs_stream_at_once(desk):
    stream = desk.streams.open(viewer("gm"), lambda: True)
    desk.streams.refresh()
    desk.hub.notices.post("help", "Ana calls.", "ana")
    desk.streams.refresh()
    assert len(stream.view["alerts"]) == 1
    desk.hub.notices.withdraw("help", "ana")
    desk.streams.refresh()
    assert stream.view["alerts"] == []


def test_phones_cannot_take_the_staffs_streams_and_one_that_has_left_gives_its_own_back(desk, monkeypatch):
    def open_for(who):
        return desk.streams.open(viewer(who), lambda: True)

    monkeypatch.setattr(streams, "MOST_STREAMS", 6)
    anas = open_for("ana")
    with pytest.raises(ServiceUnavailable):
        open_for("ben")
    desk.streams.close(open_for("gm"))
    assert next(desk.streams.events(anas, lambda: True), None) is None
    desk.streams.close(anas)
    assert not open_for("ben").ended


def test_one_who_is_taken_out_of_the_game_leaves_the_roll(desk):
    desk.do("join", player="dee", name="Dee")
    desk.do("end")
    desk.do("safe", player="dee")
    assert desk.client().post("/players/dee/remove", json={}).json["ok"]
    assert "dee" not in desk.client().get("/api/state").json["roll_call"]
