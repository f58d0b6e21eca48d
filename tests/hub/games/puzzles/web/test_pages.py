import csv
import io
import re

import pytest

from hub.games.puzzles.tryout import try_out
from tests.hub.games.puzzles.rooms import SAMPLE, read

MASTERS = [
    "/puzzles/try",
    "/puzzles/figures",
    "/puzzles/links",
    "/puzzles/nodes/urn",
    "/puzzles/teams.csv",
    "/puzzles/screen",
]


def send(client, **given):
    return client.post("/api/actions", json=given)


def next_team(desk):
    return desk.client().post("/puzzles/next-team", json={"round": desk.referee.round}).json


def play(desk, name, minutes, hints=0, practice=False):
    """Each puzzle takes its number of minutes. With fewer than four, time runs out."""
    desk.do("team", name=name)
    desk.do("practice", on=practice)
    desk.do("start")
    for _ in range(hints):
        desk.do("next_hint", puzzle="idols")
    for puzzle, spent in zip(["idols", "chant", "lid", "word"], minutes, strict=False):
        desk.wait(60 * spent)
        desk.do("solve", puzzle=puzzle)
    desk.wait(3600)
    desk.do("tick")


@pytest.mark.parametrize("who", ["team", "screen"])
def test_no_answer_solution_or_unused_hint_reaches_the_room(desk, who):
    room = read(SAMPLE)
    secrets = [text for it in room.puzzles.values() for text in (*it.answers, *it.hints[1:], it.clue) if text]
    secrets += ["sun idol", "The chant", "C0000001", "loose brick"]
    client = desk.client(who)
    steps = [
        ("tick", {}),
        ("start", {}),
        ("next_hint", {"puzzle": "idols"}),
        ("solve", {"puzzle": "idols"}),
        ("answer", {"puzzle": "word", "text": "1886"}),
        ("pause", {}),
        ("end", {}),
        ("confirm_result", {}),
    ]
    paths = [
        rule.rule for rule in desk.app.url_map.iter_rules() if "GET" in rule.methods and not rule.arguments
    ]
    for action, fields in steps:
        assert desk.do(action, **fields).ok
        for path in [*paths, "/rounds/1", "/rounds/1/journal.csv", "/journal/2"]:
            response = client.get(path)
            if response.mimetype != "text/event-stream":
                assert response.status_code != 500, path
                told = response.get_data(as_text=True).replace(desk.referee.round, "")
                assert not [secret for secret in secrets if secret in told], (action, path)
            response.close()
    assert {client.get(path).status_code for path in MASTERS} == {403}
    assert client.post("/puzzles/next-team", json={}).status_code == 403


def test_guessing_is_limited_for_all_phones_together(desk):
    desk.do("start")
    desk.do("solve", puzzle="idols")
    codes = [
        send(desk.client("team"), do="answer", puzzle="word", text=str(n)).json["code"] for n in range(5)
    ]
    assert codes == ["wrong"] * 5
    assert send(desk.client("team"), do="answer", puzzle="word", text="1886").status_code == 403
    assert "Too many wrong answers" in desk.client("team").get("/").text
    desk.wait(60)
    assert (
        send(desk.client("team"), do="answer", puzzle="word", text="1886").json["message"] == "That is right!"
    )


def test_a_phone_cannot_date_its_answer_to_before_the_loss(desk):
    desk.do("start")
    for puzzle in ("idols", "chant", "lid"):
        desk.do("solve", puzzle=puzzle)
    desk.wait(3700)
    answer = {"do": "answer", "puzzle": "word", "text": "1886"}
    assert desk.referee.submit(answer, "player:team", t=3000).verdict.code == "not_running"


def test_the_next_team_is_one_press_and_a_second_does_nothing(desk):
    desk.do("start")
    assert next_team(desk)["code"] == "wrong_phase"
    desk.do("enrol", thing="sun", uid="0A0B0C0D")
    desk.do("end")
    shown = desk.referee.round
    for _ in range(2):
        assert desk.client().post("/puzzles/next-team", json={"round": shown}).json["ok"]
    assert desk.hub.rounds.numbers() == [1, 2]
    assert desk.referee.setup.tag_owners["0A0B0C0D"] == "sun"


def test_the_figures_count_every_team_but_practice(desk):
    assert "No team has finished" in desk.client().get("/puzzles/figures").text
    for team in [
        ("Us", [0, 0, 0, 0], 0, True),
        ("=Owls", [10, 5, 5, 5], 2),
        ("", [20]),
        ("<b>Dig", [6, 8, 9, 4]),
    ]:
        assert next_team(desk)["ok"]
        play(desk, *team)

    def table(name):
        response = desk.client().get(f"/puzzles/{name}.csv")
        return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))

    teams = [[row[key] for key in ("team", "result", "hints", "score_s", "word_s")] for row in table("teams")]
    assert teams == [
        ["'=Owls", "won", "2", "1740.0", "900.0"],
        ["Team 4", "lost", "0", "", ""],
        ["<b>Dig", "won", "0", "1620.0", "1260.0"],
    ]
    puzzles = {
        row["puzzle"]: [row[key] for key in ("reached", "solved", "stuck", "median_s")]
        for row in table("puzzles")
    }
    assert puzzles["idols"] == ["3", "3", "0", "600.0"]
    assert puzzles["chant"] == ["3", "2", "1", "480.0"]
    assert puzzles["lid"] == ["2", "2", "0", "420.0"]
    assert puzzles["offering"][:3] == ["3", "0", "0"]
    page = desk.client().get("/puzzles/figures").text
    assert "67 %" in page
    for board in (
        page.partition("Leaderboard")[2],
        desk.client("screen").get("/").text.partition("<footer")[2],
    ):
        assert 0 < board.index("&lt;b&gt;Dig") < board.index("=Owls")
        assert "Team 4" not in board


def test_a_damaged_round_is_left_out_and_named(desk):
    for _ in range(2):
        play(desk, "Owls", [1, 1, 1, 1])
        next_team(desk)
    desk.hub.rounds.path(1).write_bytes(b"no journal" * 1000)
    page = desk.client().get("/puzzles/figures").text
    assert "A round is left out" in page
    assert "1 of 1 team" in page


def test_the_screen_serves_its_own_picture_and_no_other_file(desk, game):
    screen = desk.client("screen")
    assert screen.get("/puzzles/picture?name=game.toml").status_code == 404
    (game.parent / "Temple.PNG").write_bytes(b"a picture")
    desk.do("edit", patch={"screen": {"picture": "Temple.PNG"}})
    with screen.get("/puzzles/picture?name=game.toml") as response:
        assert (response.mimetype, response.data) == ("image/png", b"a picture")
    assert desk.app.test_client().get("/puzzles/picture").status_code == 401


@pytest.mark.parametrize(
    ("puzzle", "moves"),
    [
        (
            "idols",
            "put/north/moon put/south/moon put/south/star take/south/star put/north/sun put/south/star",
        ),
        ("chant", "tap/altar/sun wait tap/altar/sun tap/altar/sun tap/altar/moon press/chest"),
        ("lid", "open/chest open/urn close/urn"),
        ("word", "answer/word/a/b answer/word/1886"),
        ("offering", "nonsense tap/urn/ghost tap/urn/coin-1 put/urn/coin-2"),
    ],
)
def test_each_puzzle_can_be_tried_alone(puzzle, moves):
    room, moves = read(SAMPLE), moves.split()
    assert try_out(room, puzzle, moves[:-1]).game.state_of(puzzle) == "open"
    assert try_out(room, puzzle, moves).verdicts[-1].code == "solved"


def test_trying_a_room_leaves_the_round_alone(desk):
    page = desk.client().get("/puzzles/try?puzzle=word&do=answer/word&text=1886").text
    assert "“Her true name” is solved." in page
    assert desk.referee.last_line == 0


def test_the_pages_stand_up_to_a_room_with_nothing_in_it(desk):
    room = read(SAMPLE)
    desk.do("edit", patch={key: dict.fromkeys(getattr(room, key)) for key in ("puzzles", "outputs", "props")})
    desk.do("edit", patch={"limit_s": None})
    assert "cannot be won" in desk.client().get("/").text
    for action in ("start", "end"):
        desk.do(action)
        assert {desk.client().get(path).status_code for path in ["/", *MASTERS]} == {200}
        assert {desk.client(who).get("/").status_code for who in ("team", "screen")} == {200}


def tv_path(desk):
    return re.search(r"/tv/\d{6}", desk.client().get("/puzzles/links").text)[0]


def test_a_tv_signs_in_by_a_short_number_as_the_screen_and_no_more(desk):
    tv = desk.app.test_client()
    assert 'id="room"' in tv.get(tv_path(desk), follow_redirects=True).text
    assert tv.get("/puzzles/links").status_code == 403


def test_guessing_at_the_tvs_number_shuts_out_the_right_one_too(desk):
    tv = desk.app.test_client()
    assert [tv.get(f"/tv/é{n}").status_code for n in range(11)] == [401] * 10 + [429]
    assert tv.get(tv_path(desk)).status_code == 429


def test_the_screen_on_the_game_masters_computer_shows_no_more_than_a_tv(desk):
    desk.do("start")
    desk.do("next_hint", puzzle="idols")
    master = desk.client()
    page = master.get("/puzzles/screen").text
    assert "Look at the ceiling." in page
    assert not [secret for secret in ("The sun stands alone.", "The chant", "Dashboard") if secret in page]
    assert "The chant" in master.get("/").text


@pytest.mark.parametrize("path", ["/", "/setup", "/puzzles/figures"])
def test_start_warns_of_an_idol_in_place_on_every_page(desk, path):
    assert "not reset" not in desk.client().get(path).text
    desk.do("holding", node="north", tags=["sun"])
    assert "not reset. Take the sun idol off the north pedestal." in desk.client().get(path).text
