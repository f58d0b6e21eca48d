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
def theatre(tmp_path, monkeypatch):
    monkeypatch.setattr(speaker, "WAIT_S", 0)
    (tmp_path / "ana-dies.wav").write_bytes(b"RIFF")
    with Theatre(with_cues(tmp_path, CUES), tmp_path / "data") as theatre:
        theatre.do("start")
        yield theatre


def ask(theatre, after="", name="", page="page"):
    query = {"after": after, "name": name, "page": page}
    return theatre.client("screen").get("/speaker/next", query_string=query).json


@pytest.mark.parametrize(("who", "status"), [("gm", 200), ("host", 200), ("screen", 403), ("ana", 403)])
def test_only_those_who_run_the_game_see_and_fire_cues(theatre, who, status):
    client = theatre.client(who)
    answers = [client.get("/cues"), client.get("/api/cues")]
    answers += [client.post("/api/cues/lamp/fire"), client.post("/api/cues/stop")]
    assert [answer.status_code for answer in answers] == [status] * 4
    assert theatre.payloads == ["go"] * (status == 200)


def test_a_retry_fires_once_and_an_unknown_cue_is_explained(theatre):
    for key in ("a", "a", "b"):
        assert theatre.client().post("/api/cues/lamp/fire", headers={"Idempotency-Key": key}).json["ok"]
    assert theatre.payloads == ["go", "go"]
    answer = theatre.client().post("/api/cues/lmap/fire")
    assert (answer.status_code, answer.json["message"]) == (
        400,
        'There is no cue "lmap". Did you mean "lamp"?',
    )


def test_a_host_who_plays_is_not_told_what_has_fired(theatre):
    before = theatre.client("host").get("/api/cues").json
    theatre.do("kill", player="ana")
    assert theatre.client("host").get("/api/cues").json == before
    assert theatre.client().get("/api/cues").json["cues"][0]["fired"] == 1


def test_a_cues_name_stays_text(theatre):
    assert "&lt;b&gt;Ana&lt;/b&gt; falls" in theatre.client().get("/cues").text


def test_a_speaker_learns_the_sound_and_nothing_else(theatre):
    cursor = ask(theatre)["cursor"]
    theatre.do("kill", player="ana")
    news = ask(theatre, cursor)
    [played] = news["play"]
    answer = theatre.client("screen").get(played["sound"], buffered=True)
    assert (answer.data, answer.mimetype) == (b"RIFF", "audio/wav")
    assert "ana" not in f"{news} {answer.headers} {theatre.client('screen').get('/speaker').text}".lower()
    assert theatre.client("ana").get(played["sound"]).status_code == 403
    assert theatre.client("screen").get("/speaker/sounds/game.toml").status_code == 404


def test_a_sound_is_heard_once_and_only_at_its_time(theatre):
    cursor = ask(theatre)["cursor"]
    theatre.do("kill", player="ana")
    assert ask(theatre, ask(theatre, cursor)["cursor"])["play"] == []
    assert ask(theatre)["play"] == []
    theatre.wait(STALE_S + 1)
    assert ask(theatre, cursor)["play"] == []


@pytest.mark.parametrize("cursor", ["00000000-0", "-", "x-²", "9" * 5000])
def test_a_cursor_from_another_hub_starts_from_now(theatre, cursor):
    theatre.do("kill", player="ana")
    assert [ask(theatre, cursor)[key] for key in ("play", "stop")] == [[], True]
    assert not ask(theatre)["stop"]


def test_deleting_the_players_data_copes_with_a_cue_that_names_one(theatre):
    answer = theatre.client().post("/evening/forget", json={"round": theatre.referee.round})
    assert answer.json.get("ok"), answer.json
    assert list(theatre.referee.game.setup.cues) == ["attic", "lamp"]


def test_a_sound_for_one_speaker_goes_to_no_other(theatre):
    cursor = ask(theatre)["cursor"]
    theatre.client().post("/api/cues/attic/fire")
    assert ask(theatre, cursor, "attic", "two")["play"] == [{"sound": "knock", "volume": 0.5}]
    assert ask(theatre, cursor)["play"] == []
    assert theatre.client().get("/api/cues").json["speakers"] == ["", "attic"]
    theatre.wait(10)
    assert theatre.client().get("/api/cues").json["speakers"] == []


def test_speakers_beyond_the_limit_hold_no_thread(theatre):
    cursor, speakers = ask(theatre)["cursor"], theatre.stage.speakers
    with ThreadPoolExecutor(MOST_WAITING + 1) as pool:
        asked = [pool.submit(speakers.news, str(n), "", cursor, 60) for n in range(MOST_WAITING + 1)]
        assert next(as_completed(asked)).result().crowded
        theatre.do("kill", player="ana")
        assert sum(len(each.result().cues) for each in asked) == MOST_WAITING
