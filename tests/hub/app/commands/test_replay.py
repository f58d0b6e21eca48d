import json

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.referee import replay
from tests.hubs import SHIP, SMALL, DeskHub

LINES = [
    '{"t": 0, "do": "start"}',
    "",
    '{"t": 41.2, "do": "tap", "node": "door-101", "tag": "key-bronze"}',
    '{"t": 58, "do": "tap", "node": "door-201", "tag": "ana"}',
    '{"t": 60, "do": "undo", "line": 3}',
]


def pfahler(*arguments, given=None):
    return CliRunner().invoke(main, list(map(str, arguments)), given, catch_exceptions=False)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_blank_lines_count_however_the_file_was_saved(encoding, end):
    result = json.loads(
        pfahler("replay", SMALL, "-", "--json", given=end.join(LINES).encode(encoding)).stdout
    )
    assert [(v["line"], v["code"]) for v in result["verdicts"]] == [
        (1, "started"), (3, "void"), (4, "locked"), (5, "undone")
    ]  # fmt: skip


def test_without_json_it_tells_the_story():
    story = pfahler("replay", SMALL, "-", given="\n".join(LINES[:4])).stdout
    assert "0:41  The bronze key unlocks Door 101. (line 3)" in story
    assert "0:58  Ana tapped at door-201." in story


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"t": 1, "do": "tick",}', "not JSON"),
        ('{"do": "tick"}', 'needs "t"'),
        ('{"t": "1", "do": "tick"}', "is no time"),
        ('{"t": -1, "do": "tick"}', "is no time"),
        ('{"t": true, "do": "tick"}', "is no time"),
        ('{"t": 1e999, "do": "tick"}', "line 3"),
        ('{"t": 1, "do": "undo", "line": 2}', "no earlier input on line 2"),
        ('{"t": 1, "do": "read", "player": "ana", "prop": "ball-1"}', "ball-1"),
    ],
)
def test_an_unreadable_line_is_named_with_status_2(line, problem):
    result = pfahler("replay", SMALL, "-", "--json", given=f"{LINES[0]}\n\n{line}\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("standard input: line 3: ")
    assert problem in result.stderr


def test_a_file_in_reverse_order_is_refused_once_going_back_is_over_its_budget(monkeypatch):
    monkeypatch.setattr(replay, "GOING_BACK", 0)
    result = pfahler(
        "replay", SMALL, "-", given="".join(f'{{"t":{t},"do":"tick"}}\n' for t in range(900, 0, -1))
    )
    assert (result.exit_code, "Sort the file by t" in result.stderr) == (2, True)


def test_an_export_replays_to_the_same_verdicts_and_state_with_the_hubs_dice(tmp_path):
    with DeskHub(SHIP, tmp_path / "data") as ship:
        ship.do("edit", patch={"quiet_hours": None})
        for player in ("ada", "bo"):
            ship.do("badge", player=player, on=True)
        ship.do("send", player="ada", to="bo", text="One line\u2028in JSON")
        for _ in range(5):
            ship.do("round", moves={"ada": {"attack": "bo"}})
        (tmp_path / "game.toml").write_text(pfahler("export", "--data", tmp_path / "data", "--game").stdout)
        export = pfahler("export", "--data", tmp_path / "data").stdout
        result = json.loads(pfahler("replay", tmp_path / "game.toml", "-", "--json", given=export).stdout)
        assert result["state"] == ship.referee.game.state()
        assert [v["message"] for v in result["verdicts"]] == [
            e.verdict.message for e in ship.referee.journal.entries()
        ]


def test_exporting_from_nowhere_names_the_option(tmp_path):
    result = pfahler("export", "--data", tmp_path / "nowhere")
    assert (result.exit_code, "holds no game. Give the --data" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "status", "codes"),
    [
        ("", "", 0, []),
        ('role = "stalker"', 'role = "out"', 1, ["one_stalker"]),
        ('start = "hall-1"', 'start = "hall-9"', 2, ["unreadable"]),
    ],
)
def test_check_tells_by_its_status_and_in_json(tmp_path, old, new, status, codes):
    (tmp_path / "game.toml").write_text(SMALL.read_text().replace(old, new))
    result = pfahler("check", tmp_path / "game.toml", "--json")
    assert (result.exit_code, [error["code"] for error in json.loads(result.stdout)["errors"]]) == (
        status,
        codes,
    )
    assert pfahler("check", tmp_path / "game.toml").exit_code == status
