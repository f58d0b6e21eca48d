"""Round after round: scores, whose turn it is, a new hunt each time, and one printing."""

import csv
import io
import re

import pytest

from hub.games.psychostalker.cast import patched, recast
from hub.printing import print_game
from tests.cases import game_file
from tests.hub.games.psychostalker.web.desk import THEATRE, Club
from tests.hub.web.pages.reading import post, words
from tests.hubs import EXTENDED, SMALL

HUNTS = {
    "places": {"chapel": {"kind": "outside", "joins": ["quad"]}},
    "props": {
        "clue-1": {"leads_to": "library"},
        "clue-2": {"kind": "clue", "leads_to": "chapel", "text": "Under the bell."},
        "clue-3": {"kind": "clue", "leads_to": "quad", "at": "room-202", "text": "On the grass."},
    },
}


@pytest.fixture
def club(tmp_path):
    with Club(EXTENDED, tmp_path) as club:
        yield club


def play_a_round(club):
    """Ana escapes and slays Sam, who kills Ben, and whom Cho hits."""
    club.play("start")
    club.play("attach", prop="key-gold", door="exit-east")
    club.play("pass", player="ana", door="exit-east")
    club.play("pass", player="ana", door="exit-east")
    club.play("tap", node="glove", tag="ben")
    club.play("kill", player="cho")
    club.play("revive", player="cho")
    club.play("claim", blow="hit", player="cho")
    club.play("button", node="glove")
    club.play("take", player="ana", prop="artifact")
    club.play("touch")


def points(club, who="ben"):
    return [
        (it["rank"], it["name"], it["points"]) for it in club.client(who).get("/api/scores").json["scores"]
    ]


def test_a_round_scores_only_while_its_result_is_confirmed(club):
    play_a_round(club)
    assert points(club) == points(club, "gm") == []
    assert "The evening so far" not in words(club.client("screen").get("/"))
    club.finish()
    assert points(club) == [(1, "Ana", 8), (2, "Cho", 1), (2, "Sam", 1), (4, "Ben", 0)]
    for who in ("ben", "screen"):
        assert "The evening so far 1 Ana +8" in words(club.client(who).get("/"))
    club.play("undo", line=club.referee.last_line)
    assert points(club) == []


def test_scores_add_up_by_the_points_that_are_set_and_outlast_a_restart(tmp_path):
    with Club(EXTENDED, tmp_path) as club:
        for _ in range(2):
            play_a_round(club)
            club.finish()
            club.new_round()
        club.play("edit", patch={"scores": {"kill": 10, "wand": 0}})
        club.play("start")
        club.play("kill", player="ana")
    with Club(EXTENDED, tmp_path) as club:
        assert points(club) == [(1, "Sam", 20), (2, "Ana", 6), (3, "Cho", 2), (4, "Ben", 0)]
        assert "The evening so far" not in words(club.client("screen").get("/"))


def test_each_of_several_stalkers_scores_his_own_kills(tmp_path):
    with Club(THEATRE, tmp_path) as club:
        club.play("start")
        club.wait(30)
        club.play("tap", node="glove-2", tag="ana")
        club.play("claim", blow="kill", player="ben", stalker="tom")
        club.play("confirm", claim="kill-ben:tom")
        club.play("kill", player="cho", stalker="sam")
        club.finish()
        assert points(club)[:2] == [(1, "Tom", 2), (2, "Sam", 1)]


def test_the_export_keeps_a_name_as_text(club):
    club.play("edit", patch={"players": {"ana": {"name": "=Zoë"}}})
    play_a_round(club)
    club.finish()
    sheet = club.client("ben").get("/scores.csv")
    first = next(csv.DictReader(io.StringIO(sheet.data.decode("utf-8-sig"))))
    assert {key: first[key] for key in ("name", "points", "wins", "escapes", "slayings")} == {
        "name": "'=Zoë", "points": "8", "wins": "1", "escapes": "1", "slayings": "1",
    }  # fmt: skip
    assert club.app.test_client().get("/scores.csv").status_code == 401


def test_a_damaged_round_is_left_out_and_named(club):
    club.new_round()
    club.hub.rounds.path(1).write_bytes(b"not a journal" * 100)
    assert "Left out, as damaged or of another game: round 1." in words(club.client().get("/scores"))


def test_deleting_the_players_deletes_their_scores(club):
    play_a_round(club)
    club.finish()
    assert points(club)
    assert post(club.client(), "/evening/forget").json["ok"]
    assert points(club, "gm") == []


def test_everyone_stalks_once_before_anyone_stalks_twice_and_a_latecomer_waits(club):
    turns = []
    for number in range(6):
        if number == 1:
            club.play("join", player="abe", name="Abe")
        club.play("start")
        club.finish()
        due = words(club.client().get("/evening")).partition("It is the turn of ")[2].partition(":")[0]
        turns.append(due)
        assert f'value="{due.lower()}" selected' in club.client().get("/evening").text
        club.new_round(due.lower())
    assert turns == ["Ana", "Ben", "Cho", "Abe", "Sam", "Ana"]


def test_whoever_went_home_is_neither_suggested_nor_ticked_for_the_next_round(club):
    club.play("start")
    club.play("quit", player="ana")
    club.finish()
    page = club.client().get("/evening")
    assert "It is the turn of Ben:" in words(page)
    assert re.findall(r'name="playing\[\]" value="(\w+)" checked', page.text) == ["sam", "ben", "cho"]
    assert "Next in turn to stalk: Ben" in words(club.client("cho").get("/scores"))


def test_the_teardown_lists_the_unposted_signs_together(club):
    club.play("start")
    teardown = words(club.client().get("/evening")).partition("With their owners")[2]
    assert teardown.count("exit sign") == 3


def test_new_stalkers_get_the_gloves_and_the_first_is_the_host(tmp_path):
    with Club(THEATRE, tmp_path) as club:
        told = club.new_round("cho", also=["tom"])
        assert "The stalkers are Cho, Tom. Cho wears the glove. Tom wears Glove 2." in told
        assert club.client("host").get("/api/state").json["me"]["id"] == "cho"
        club.play("start")
        club.finish()
        club.new_round("sam")
        assert club.referee.snapshot().venue.stalkers == ["sam", "ana"]
        assert "Weapon 1: added" in club.new_round("ben", also=[])
        assert club.referee.setup.house.stalkers == 1
        club.play("start")


def test_each_round_takes_a_hiding_place_that_has_not_been_used(tmp_path):
    with Club(EXTENDED, tmp_path, HUNTS) as club:
        hunts = []
        for number in range(4):
            club.play("start")
            props = club.client().get("/api/state").json["props"]
            hunts.append(
                (props["artifact"]["at"], [p for p in props if p.startswith("clue") and props[p]["at"]])
            )
            club.finish()
            assert ("Every hiding place has been used" in club.new_round(plan=number == 1)) == (number >= 2)
        assert sorted(hunts[:3]) == [("chapel", ["clue-2"]), ("library", ["clue-1"]), ("quad", ["clue-3"])]
        assert hunts[3] == hunts[0]


def test_a_round_that_was_not_played_uses_up_no_hiding_place(tmp_path):
    with Club(EXTENDED, tmp_path, HUNTS) as club:
        club.new_round()
        assert club.referee.snapshot().venue.hunt == "library"
        assert (
            "Clue 2"
            not in words(club.client().get("/setup")).partition("Hide it")[2].partition("House rules")[0]
        )


def test_a_host_who_hands_over_is_not_told_where_the_wand_goes(tmp_path):
    with Club(EXTENDED, tmp_path, HUNTS) as club:
        club.play("start")
        club.finish()
        assert "wand" not in club.new_round("ana", who="host", plan=True)


def test_the_cards_are_the_same_whoever_plays_what(monkeypatch):
    def printed(setup):
        return print_game(setup, lambda _, names: dict.fromkeys(names, "ABCDEF"), "http://hub.test").pdf

    monkeypatch.setattr("reportlab.rl_config.invariant", 1)
    first = patched(game_file(SMALL.name), {"players": {"dee": {"role": "out"}}})
    assert printed(first) == printed(recast(first, ["ana"], first.players))
