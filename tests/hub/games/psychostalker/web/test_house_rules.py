"""Several stalkers, a head start and a time limit, on phones, gloves, screens and in the story."""

import pytest

from hub.games.psychostalker.story import tell
from hub.rules.lights import light, relit
from tests.hub.games.psychostalker.web.desk import THEATRE, Club
from tests.hub.web.pages.reading import inputs, post, words


@pytest.fixture
def club(tmp_path):
    with Club(THEATRE, tmp_path) as club:
        club.play("start")
        yield club


def gloves(club):
    return [light(club.referee.snapshot(), glove) for glove in ("glove", "glove-2")]


def test_the_head_start_shows_until_the_hub_itself_ends_it(club):
    assert gloves(club) == ["head_start"] * 2
    shown = {
        "ana": "Your head start",
        "tom": "Kill nobody for",
        "screen": "The hunt begins",
        "gm": "head start ends",
    }
    for who, text in shown.items():
        assert text in words(club.client(who).get("/"))
    assert "I caught" not in words(club.client("tom").get("/"))
    club.wait(31)
    stored = []
    club.referee.on_stored.listen(stored.append)
    club.referee.run_timers()
    (tick,) = stored[0].revision.new
    assert relit(club.referee.snapshot(), tick.changes) == {"glove", "glove-2"}
    assert gloves(club) == ["hunting"] * 2
    for who, text in shown.items():
        assert text not in words(club.client(who).get("/"))


def test_a_phone_tells_the_house_rules_and_a_stalkers_hit_comes_before_the_list_of_victims(club):
    club.wait(31)
    club.referee.run_timers()
    shown = words(club.client("tom").get("/"))
    assert "I was hit I caught… Ana Ben Cho" in shown
    for rule in (
        "must slay every stalker",
        "in the first 30 seconds of play",
        "over after 30 minutes of play",
    ):
        assert rule in shown


def test_every_screen_counts_down_and_the_hub_calls_time(club):
    for who in ("ana", "tom", "host", "screen", "gm"):
        assert 'data-ends="1800' in club.client(who).get("/").text, who
    club.wait(1801)
    club.referee.run_timers()
    assert "The stalkers win The time ran out." in words(club.client().get("/"))
    assert club.referee.snapshot().standing() == "Time is up. The stalkers win: Sam, Tom."


def test_the_time_limit_can_be_stretched_and_not_set_in_the_past(club):
    club.wait(600)
    assert post(club.client(), "/house", round_minutes=5).status_code == 400
    assert post(club.client("host"), "/house", round_minutes=45).status_code == 403
    assert post(club.client(), "/house", round_minutes=45, head_start_s=30).json["ok"]
    assert club.referee.snapshot().time_limit == 2700
    assert post(club.client(), "/house").json["ok"]
    assert club.referee.snapshot().time_limit is None


def test_each_stalker_sees_and_answers_only_what_is_his(club):
    club.wait(30)
    assert club.send("ana", do="hit", stalker="tom").json["claim"] == "hit-ana:tom"
    assert club.client("sam").get("/api/state").json["me"]["claims"] == []
    for other in ("sam", "host", "ana"):
        assert club.send(other, do="confirm", claim="hit-ana:tom").status_code == 403
    assert club.send("sam", do="deny", claim="hit-ana:tom").status_code == 403
    assert club.send("sam", do="touch", stalker="tom").status_code == 403
    assert club.send("tom", do="confirm", claim="hit-ana:tom").json["code"] == "hit"
    assert gloves(club) == ["hunting", "retreating"]
    assert [club.client(who).get("/api/state").json["retreating"] for who in ("sam", "tom")] == [False, True]
    assert club.send("sam", do="kill", player="ben").json["claim"] == "kill-ben:sam"
    assert club.send("tom", do="recover").json["code"] == "recovered"


def test_a_blow_that_names_no_stalker_is_asked_to(club):
    answer = post(club.client(), "/api/actions", do="kill", player="ana")
    assert (answer.status_code, answer.json["message"]) == (
        400,
        "stalker: say which one is meant. Use one of: sam, tom.",
    )


def test_every_blow_that_a_page_offers_is_accepted(club):
    club.wait(30)
    club.play("take", player="ana", prop="artifact")
    pages = [
        ("ana", "/"),
        ("tom", "/"),
        ("host", "/"),
        ("gm", "/correct/players/ana"),
        ("gm", "/correct/players/tom"),
    ]
    for who, path in pages:
        blows = [it for it in inputs(club.client(who).get(path)) if it.get("do") in ("kill", "hit", "touch")]
        assert blows
        for blow in blows:
            answer = club.send(who, **blow).json
            assert answer["ok"], (who, blow, answer)
            club.play("undo", line=answer["line"])


def test_the_retreat_leads_through_a_room_on_two_floors(club):
    club.play("pass", player="tom", door="theatre-top")
    club.play("hit", stalker="tom")
    route = club.client("tom").get("/api/state").json["retreat"]["route"]
    assert [step["place"] for step in route] == ["hall-1", "room-102"]


def test_the_story_gives_each_stalker_his_own_deeds(club):
    club.wait(30)
    club.play("tap", node="glove-2", tag="ben")
    club.play("hit", player="cho", stalker="sam")
    club.play("take", player="ana", prop="artifact")
    club.play("touch", stalker="tom")
    assert gloves(club) == ["retreating", "over"]
    assert "The wand has slain you" in words(club.client("tom").get("/"))
    club.play("touch", stalker="sam")
    club.finish()
    story = club.referee.query_journal(tell)
    lines = {part.id: part.line for part in story.parts}
    assert lines["sam"] == "Killed nobody. Was driven back once. Fell to the wand."
    assert lines["tom"] == "Killed one victim, at 0:31. Was never hit. Fell to the wand."
    assert lines["ana"].endswith("Slew two stalkers.")
    told = words(club.client("ben").get("/rounds/1"))
    assert "Ben is killed by Tom" in told
    assert "Ana touches Sam with the wand. The last stalker is slain." in told
