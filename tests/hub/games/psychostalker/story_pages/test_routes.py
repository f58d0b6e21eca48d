import csv
import io
import re

import pytest

from hub.rounds import forget_players
from hub.story.spreadsheet import ROWS_A_PIECE, as_text
from tests.hub.games.psychostalker.story.evening import Evening
from tests.hubs import SHIP, SMALL, viewer

EVERYONE = ("gm", "host", "screen", "ana", "sam")
PATHS = ("/rounds/1", "/rounds/1/story.html", "/rounds/1/journal.csv")


@pytest.fixture
def chase(tmp_path):
    with Evening(SMALL, tmp_path) as chase:
        yield chase


def statuses(chase, who, paths=PATHS):
    return [chase.client(who).get(path, buffered=True).status_code for path in paths]


def rows_of(answer, **dialect):
    assert (answer.status_code, answer.mimetype) == (200, "text/csv")
    return list(csv.reader(io.StringIO(answer.data.decode("utf-8-sig"), newline=""), **dialect))


def test_it_opens_to_everyone_only_while_the_result_is_confirmed(chase):
    chase.play_the_classic()
    closed = {who: [403, 403, 200 if who == "gm" else 403] for who in EVERYONE}
    assert {who: statuses(chase, who) for who in EVERYONE} == closed
    assert "Watch the story" not in chase.client("ana").get("/").text
    line = chase.at(310, "confirm_result").line
    for who in EVERYONE:
        assert statuses(chase, who) == [200] * 3
        assert "Watch the story" in chase.client(who).get("/").text
    assert chase.client("ana").get("/story").location == "/rounds/1"
    assert chase.app.test_client().get("/rounds/1").status_code == 401
    chase.at(320, "undo", line=line)
    assert {who: statuses(chase, who) for who in EVERYONE} == closed


def test_the_saved_file_holds_no_sign_in_code_or_uid(chase):
    chase.play_the_classic()
    chase.at(310, "confirm_result")
    secrets = [chase.hub.token(viewer(who)) for who in EVERYONE]
    secrets += [
        chase.hub.secret_store.secret("codes", "props/key-gold"),
        *chase.referee.setup.tag_owners,
    ]
    saved = chase.client().get("/rounds/1/story.html").text
    assert "Ana escapes" in saved
    assert not [secret for secret in secrets if secret in saved]


def test_a_report_that_comes_after_the_confirmation_is_in_the_story(chase):
    chase.play_the_classic()
    chase.at(310, "confirm_result")
    assert "first to read" not in chase.client("ana").get("/rounds/1").text
    chase.at(150, "read", player="ben", prop="clue-1")
    assert "Ben is first to read" in chase.client("ana").get("/rounds/1").text


def test_past_rounds_are_listed_and_open_and_the_one_in_play_stays_secret(chase):
    chase.play_the_classic()
    chase.at(310, "confirm_result")
    chase.next_round()
    chase.next_round()
    chase.do("start")
    listed = chase.client("ana").get("/rounds").text
    assert "The victims who escaped win: Ana." in listed
    assert [f"Round {number}<" in listed for number in (1, 2, 3)] == [True, False, False]
    assert "Ana escapes" in chase.client("ana").get("/rounds/1").text
    later = [f"/rounds/{number}{leaf}" for number in (2, 3) for leaf in ("", "/journal.csv")]
    assert statuses(chase, "ana", [*later, "/story", "/rounds/4"]) == [403] * 5 + [404]
    assert statuses(chase, "gm", later) == [200, 200, 403, 200]


def test_a_deleted_round_is_gone(chase):
    chase.play_the_classic()
    chase.at(310, "confirm_result")
    assert statuses(chase, "gm") == [200] * 3
    forget_players(chase.referee, chase.hub.rounds, chase.hub.secret_store)
    assert statuses(chase, "gm") == [404] * 3
    assert "Ana" not in chase.client().get("/rounds").text


def test_a_damaged_round_hides_no_other(chase):
    chase.next_round()
    chase.hub.rounds.path(1).write_bytes(b"")
    listed = chase.client().get("/rounds").text
    assert "1.sqlite is damaged" in listed
    assert "Round 2" in listed


def test_ships_journal_is_for_the_game_master_alone_for_ever(tmp_path):
    with Evening(SHIP, tmp_path) as voyage:
        passenger = next(iter(voyage.referee.setup.players))
        assert voyage.do("end").ok
        assert voyage.do("confirm_result").ok
        for _ in ("in play", "past"):
            assert statuses(voyage, "gm") == [200, 200, 200]
            assert "/rounds/1/journal.csv" in voyage.client().get("/rounds").text
            for who in (passenger, "screen", "host"):
                assert statuses(voyage, who) == [403] * 3
            voyage.next_round()
    with Evening(SMALL, tmp_path, on_change="fresh") as chase:
        assert statuses(chase, "host") == [403] * 3


def test_the_csv_has_each_line_as_it_now_stands_in_the_order_of_time(chase):
    chase.at(5, "start")
    chase.at(20, "kill", player="ana")
    chase.at(30, "undo", line=2)
    chase.at(10, "tap", node="door-101", uid="A0000001")
    for t in range(ROWS_A_PIECE):
        chase.at(40 + t, "tick")
    chase.do("end")
    chase.do("confirm_result")
    answer = chase.client().get("/rounds/1/journal.csv")
    assert (
        answer.headers["Content-Disposition"] == "attachment; filename=a-small-night-in-pfahler-round-1.csv"
    )
    heading, *rows = rows_of(answer)
    lines = [dict(zip(heading, row, strict=True)) for row in rows]
    assert len(lines) == chase.referee.last_line
    assert [(line["line"], line["played"], line["code"]) for line in lines[:4]] == [
        ("1", "0.0", "started"),
        ("4", "5.0", "locked"),
        ("2", "15.0", "void"),
        ("3", "25.0", "undone"),
    ]
    assert "A0000001" in lines[1]["input"]
    players = rows_of(chase.client("ben").get("/rounds/1/journal.csv"))
    assert len(players) == len(lines) + 1
    assert "A0000001" not in str(players)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1+1", 'x;=1+1;"', 'x;"=1+1', "x,=1+1"])
@pytest.mark.parametrize("delimiter", [",", ";"])
def test_a_name_stays_text_in_a_spreadsheet(chase, name, delimiter):
    chase.do("edit", patch={"players": {"ana": {"name": name}}})
    chase.do("start")
    chase.do("kill", player="ana")
    chase.do("hint", text=f"look\n{name}\t{name}")
    rows = rows_of(chase.client().get("/rounds/1/journal.csv"), delimiter=delimiter)
    assert re.sub(r"\W", "", f"{name} is killed") in re.sub(r"\W", "", "".join(rows[3]))
    assert not [cell for row in rows for cell in row if cell.lstrip(' "').startswith(tuple("=+-@＝"))]


def test_other_text_is_left_as_it_is():
    assert as_text("=1+1 is killed") == "'=1+1 is killed"
    assert as_text("Zoë-Ann; 1+1=2") == "Zoë-Ann; 1+1=2"
