import json

import pytest

from hub.storage.store import StorageError
from hub.web.api import PAGE
from hub.web.auth import WRONG_CODES, WRONG_TOKENS
from hub.web.streams import MOST_EACH
from tests.hubs import SMALL, TOKEN, Api, DeskHub, live_hub, viewer


@pytest.fixture
def night(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as night:
        night.do("start")
        yield night


def send(client, headers=None, **given):
    return client.post("/api/actions", json=given, headers=headers)


def test_all_of_the_api_needs_a_sign_in(night):
    rules = [rule for rule in night.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert len(rules) > 5
    for rule in rules:
        path = night.app.url_map.bind("").build(rule.endpoint, dict.fromkeys(rule.arguments, 1))
        response = night.app.test_client().open(path, method="POST" if "POST" in rule.methods else "GET")
        assert (response.status_code, response.json["error"]) == (401, "unauthorized"), path


@pytest.mark.parametrize("path", ["/api/journal", "/api/links", "/api/journal/1/undo"])
@pytest.mark.parametrize("who", ["ana", "sam", "host", "screen"])
def test_some_routes_are_the_game_masters_alone(night, who, path):
    assert (night.client(who).get(path).status_code, night.client().get(path).status_code) == (403, 200)


def test_the_brokers_passwords_sign_nobody_in(night):
    password = night.hub.secret_store.secret("staff", "broker")
    assert night.app.test_client().get(f"/in/{password}").status_code == 401


def test_a_refusal_is_an_answer_with_its_line(night):
    response = send(night.client(), do="tap", node="door-101", tag="ana")
    assert (response.status_code, response.json["ok"], response.json["line"]) == (200, False, 2)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("", "not JSON"),
        ("[]", "not a JSON object"),
        ('{"do": "kill", "player": NaN}', "not JSON"),
        ("[" * 60_000, "not JSON"),
        ('{"player": "ana"}', 'needs "do"'),
        ('{"do": "kil"}', 'Did you mean "kill"?'),
        ('{"do": "kill"}', 'needs the field "player"'),
        ('{"do": "kill", "player": "anna"}', 'Did you mean "ana"?'),
        ('{"do": "kill", "player": "ana", "att": "hall-1"}', 'no field "att". Did you mean "at"?'),
        ('{"do": "contact", "door": "door-101", "open": "yes"}', "boolean"),
        ('{"do": "tick", "t": 5}', 'Leave out "t"'),
        ('{"do": "edit", "patch": {"start": "attic"}}', "attic"),
        ('{"do": "edit", "patch": {"rules": "ship"}}', "cannot change its rules"),
    ],
    ids=range(13),
)
def test_unreadable_input_is_explained_and_not_stored(night, body, problem):
    response = night.client().post("/api/actions", data=body)
    assert (response.status_code, night.referee.last_line) == (400, 1)
    assert problem in response.json["message"]


def test_a_retry_acts_once_and_keys_are_each_senders_own(night):
    key = {"Idempotency-Key": "one"}
    answers = [send(night.client("ana"), key, do="quit", player="ana") for _ in range(2)]
    assert answers[0].json == answers[1].json
    assert [answer.headers.get("Idempotent-Replayed") for answer in answers] == [None, "true"]
    assert send(night.client("ben"), key, do="quit", player="ben").json["line"] == 3


def test_a_take_needs_the_printed_code_which_is_never_stored(night):
    code = night.hub.secret_store.secret("codes", "props/ball-1")
    take = {"do": "take", "player": "ana", "prop": "ball-1"}
    assert send(night.client("ana"), **take).status_code == 403
    assert send(night.client("ana"), **take, code=f" {code[:2]}-{code[2:].lower()}").json["code"] == "taken"
    assert night.referee.journal.entry(2).input == take


def test_guessing_codes_is_limited_but_help_is_not(night):
    ana = night.client("ana")
    guess = {"do": "take", "player": "ana", "prop": "ball-1", "code": "0"}
    assert [send(ana, **guess).status_code for _ in range(WRONG_CODES + 1)] == [403] * WRONG_CODES + [429]
    assert send(ana, do="help", player="ana").json["code"] == "help"


def test_a_players_error_suggests_no_other_ids(night):
    message = send(night.client("ana"), do="take", player="ana", prop="key-gol").json["message"]
    assert message == 'prop: there is no prop "key-gol".'


def test_a_host_may_undo_only_the_last_kill(night):
    night.do("kill", player="ana")
    night.do("kill", player="ben")
    night.do("tick")
    assert [send(night.client("host"), do="undo", line=n).status_code for n in (4, 2, 3)] == [403, 403, 200]


def test_the_journal_comes_a_thousand_lines_at_a_time(night):
    for _ in range(PAGE + 1):
        night.do("tick")
    pages = [night.client().get(f"/api/journal?after={after}").json["entries"] for after in (0, PAGE)]
    assert [[page[0]["line"], page[-1]["line"]] for page in pages] == [[1, PAGE], [PAGE + 1, PAGE + 2]]
    assert night.client().get("/api/journal?after=-1").status_code == 400


def test_a_link_sets_a_guarded_cookie_that_ends_when_it_is_revoked(night):
    browser = night.app.test_client()
    link = night.client().get("/api/links").json["ana"]
    cookie = browser.get(link["url"].removeprefix(night.hub.url)).headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Lax"))
    assert link["token"] not in cookie
    assert browser.get("/api/state").json["viewer"] == {"role": "player", "player": "ana"}
    night.hub.secret_store.revoke("players", ["ana"])
    assert browser.get("/api/state").status_code == 401


@pytest.mark.parametrize(("was_in", "status"), [(True, 200), (False, 429)])
def test_guessing_shuts_out_only_a_chosen_token_that_has_not_been_used_from_there(night, was_in, status):
    if was_in:
        night.client().get("/api/state")
    guesses = [night.app.test_client().get(f"/in/guess-{n}").status_code for n in range(WRONG_TOKENS + 1)]
    assert guesses == [401] * WRONG_TOKENS + [429]
    assert night.client("ana").get("/api/state").status_code == 200
    assert night.client().get("/api/state").status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "http://localhost.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://other.example/localhost/"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_a_request_from_another_site_is_refused(night, headers, status):
    browser = night.app.test_client()
    browser.get(f"/in/{TOKEN}")
    assert send(browser, headers, do="tick").status_code == status


def test_a_request_over_64_kib_is_refused_and_every_answer_has_a_policy(night):
    response = send(night.client(), do="hint", text="x" * 65_536)
    assert (response.status_code, "64 KiB" in response.json["message"]) == (413, True)
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_a_stream_is_silent_about_what_its_viewer_may_not_see(night):
    stalker, master = (night.streams.open(viewer(who), lambda: True) for who in ("sam", "gm"))
    stalker.changed.clear()
    master.changed.clear()
    night.do("take", player="ana", prop="ball-1")
    night.streams.refresh()
    assert (stalker.changed.is_set(), master.changed.is_set()) == (False, True)


def test_a_phones_newest_tabs_push_out_its_oldest_stream(night):
    streams = [night.streams.open(viewer("ana"), lambda: True) for _ in range(MOST_EACH["player"] + 1)]
    assert [stream.ended for stream in streams] == [True] + [False] * MOST_EACH["player"]


def test_a_stream_follows_the_game_and_ends_when_its_link_is_revoked(tmp_path, mosquitto):
    with live_hub(SMALL, tmp_path / "data", mosquitto.address) as hub:
        with Api(hub.url, hub.token(viewer("ana"))).open("/api/stream") as stream:
            states = (json.loads(line[5:]) for line in stream if line.startswith(b'data: {"'))
            assert next(states)["phase"] == "setup"
            Api(hub.url).do("start")
            assert next(states)["phase"] == "running"
            hub.secret_store.revoke("players", ["ana"])
            Api(hub.url).do("pause")
            assert list(states) == []
        assert Api(hub.url).is_healthy()


def test_a_body_may_begin_with_a_byte_order_mark(night):
    assert night.client().post("/api/actions", data='{"do": "pause"}'.encode("utf-8-sig")).json["ok"]


def test_a_call_for_help_that_cannot_be_stored_still_reaches_the_staff(night, monkeypatch):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(night.referee.journal, "write", refuse)
    assert send(night.client("ana"), do="help", player="ana").status_code == 503
    for staff in "gm", "host":
        (alert,) = night.client(staff).get("/api/state").json["alerts"]
        assert (alert["code"], alert["message"].startswith("Ana calls for help")) == ("help", True)


def set_clock(night, who, seconds):
    unix_ms = (night.referee.journal.fact("created") + seconds) * 1000
    return night.client(who).post("/api/clock", json={"unix_ms": unix_ms}).status_code


def test_a_host_may_set_the_clock_only_while_the_hub_has_lost_it(night):
    assert (set_clock(night, "host", 600), night.referee.clock.now()) == (403, 0)
    night.referee.clock.sure = False
    assert (set_clock(night, "host", 600), night.referee.clock.now()) == (200, 600)


def test_a_hub_that_had_the_wrong_date_adds_no_days_to_a_running_chase(night):
    assert (set_clock(night, "gm", 3 * 86_400), night.referee.clock.now()) == (400, 0)
    night.do("pause")
    assert set_clock(night, "gm", 3 * 86_400) == 200


def test_a_host_gets_the_stalkers_hints_and_is_warned_of_held_reports_at_the_end(night):
    night.do("hint", player="sam", text="Walk slower.")
    night.referee.hold("door-101", {"do": "button", "node": "door-101"}, "door-101/lost/1")
    night.do("end")
    page = night.client("host").get("/").text
    assert "Walk slower." in page
    assert "1 held report to rule on" in page
