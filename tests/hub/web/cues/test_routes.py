from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from hub.cues.speakers import MOST_WAITING, STALE_S
from hub.web.cues import speaker
from tests.hub.cues.theatre import Theatre, with_cues

CUES = """
ana-dies = { verdict = "killed", player = "ana", sound = "ana-dies.wav", name = "<b>Ana</b> falls" }
attic = { sound = "knock", speaker = "Attic", volume = 0.5 }
lamp = { mqtt = { topic = "lamp", payload = "go" } }
"""


@pytest.fixture
def night(tmp_path, monkeypatch):
    monkeypatch.setattr(speaker, "WAIT_S", 0)
    (tmp_path / "ana-dies.wav").write_bytes(b"RIFF")
    with Theatre(with_cues(tmp_path, CUES), tmp_path / "data") as night:
        night.do("start")
        yield night


def ask(night, after="", name="", page="page"):
    query = {"after": after, "name": name, "page": page}
    return night.client("screen").get("/speaker/next", query_string=query).json


@pytest.mark.parametrize(("who", "status"), [("gm", 200), ("host", 200), ("screen", 403), ("ana", 403)])
def test_only_those_who_run_the_night_see_and_fire_cues(night, who, status):
    client = night.client(who)
    answers = [client.get("/cues"), client.get("/api/cues")]
    answers += [client.post("/api/cues/lamp/fire"), client.post("/api/cues/stop")]
    assert [answer.status_code for answer in answers] == [status] * 4
    assert night.payloads == ["go"] * (status == 200)


def test_a_retry_fires_once_and_an_unknown_cue_is_explained(night):
    for key in ("a", "a", "b"):
        assert night.client().post("/api/cues/lamp/fire", headers={"Idempotency-Key": key}).json["ok"]
    assert night.payloads == ["go", "go"]
    answer = night.client().post("/api/cues/lmap/fire")
    assert (answer.status_code, answer.json["message"]) == (
        400,
        'There is no cue "lmap". Did you mean "lamp"?',
    )


def test_a_host_who_plays_is_not_told_what_has_fired(night):
    before = night.client("host").get("/api/cues").json
    night.do("kill", player="ana")
    assert night.client("host").get("/api/cues").json == before
    assert night.client().get("/api/cues").json["cues"][0]["fired"] == 1


def test_a_cues_name_stays_text(night):
    assert "&lt;b&gt;Ana&lt;/b&gt; falls" in night.client().get("/cues").text


def test_a_speaker_learns_the_sound_and_nothing_else(night):
    cursor = ask(night)["cursor"]
    night.do("kill", player="ana")
    news = ask(night, cursor)
    [played] = news["play"]
    answer = night.client("screen").get(played["sound"], buffered=True)
    assert (answer.data, answer.mimetype) == (b"RIFF", "audio/wav")
    assert "ana" not in f"{news} {answer.headers} {night.client('screen').get('/speaker').text}".lower()
    assert night.client("ana").get(played["sound"]).status_code == 403
    assert night.client("screen").get("/speaker/sounds/game.toml").status_code == 404


def test_a_sound_is_heard_once_and_only_at_its_time(night):
    cursor = ask(night)["cursor"]
    night.do("kill", player="ana")
    assert ask(night, ask(night, cursor)["cursor"])["play"] == []
    assert ask(night)["play"] == []
    night.wait(STALE_S + 1)
    assert ask(night, cursor)["play"] == []


@pytest.mark.parametrize("cursor", ["00000000-0", "-", "x-²", "9" * 5000])
def test_a_cursor_from_another_hub_starts_from_now(night, cursor):
    night.do("kill", player="ana")
    assert [ask(night, cursor)[key] for key in ("play", "stop")] == [[], True]
    assert not ask(night)["stop"]


def test_deleting_the_players_data_copes_with_a_cue_that_names_one(night):
    answer = night.client().post("/evening/forget", json={"round": night.referee.round})
    assert answer.json.get("ok"), answer.json
    assert list(night.referee.game.setup.cues) == ["attic", "lamp"]


def test_a_sound_for_one_speaker_goes_to_no_other(night):
    cursor = ask(night)["cursor"]
    night.client().post("/api/cues/attic/fire")
    assert ask(night, cursor, "attic", "two")["play"] == [{"sound": "knock", "volume": 0.5}]
    assert ask(night, cursor)["play"] == []
    assert night.client().get("/api/cues").json["speakers"] == ["", "attic"]
    night.wait(10)
    assert night.client().get("/api/cues").json["speakers"] == []


def test_speakers_beyond_the_limit_hold_no_thread(night):
    cursor, speakers = ask(night)["cursor"], night.stage.speakers
    with ThreadPoolExecutor(MOST_WAITING + 1) as pool:
        asked = [pool.submit(speakers.news, str(n), "", cursor, 60) for n in range(MOST_WAITING + 1)]
        assert next(as_completed(asked)).result().crowded
        night.do("kill", player="ana")
        assert sum(len(each.result().cues) for each in asked) == MOST_WAITING
