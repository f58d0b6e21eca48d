"""`new`, `rehearse` and `print`."""

import json
import re

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.games.puzzles import SPEC, rehearsal
from hub.games.puzzles.model import KEYS_OF_KIND, Device, Output, Prop, Puzzle, Room, Screen
from hub.printing import print_game
from hub.referee.replay import Replay
from hub.rules import common
from props.gamefile import GameFile, parse_game, read_game
from tests.docs.pages import blocks, text_of
from tests.hub.games.puzzles.rooms import LIGHTHOUSE, SAMPLE, idols, read
from tests.hub.printing.paper import scans, texts

MODELS = (Room, Screen, Prop, Puzzle, Output, Device)


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def rehearsed(room, games=10):
    return rehearsal.report(room, 0, list(rehearsal.play(room, games, 0, None)))


@pytest.mark.parametrize("nodes", [0, 1, 2, 7])
def test_a_new_room_can_be_won_as_it_is(tmp_path, nodes):
    assert run("new", tmp_path, "--rules", "puzzles", "--nodes", nodes, "--minutes", 20).exit_code == 0
    room = read_game(tmp_path / "game.toml").game
    assert (len(room.nodes), room.limit_s) == (nodes, 1200)
    assert run("check", tmp_path / "game.toml").exit_code == 0
    result = run("rehearse", tmp_path / "game.toml", "--games", 3)
    assert result.exit_code == 0
    assert "can be won: 3 of 3" in result.output
    assert ("need tags" in result.output) == bool(nodes)


@pytest.mark.parametrize("path", [SAMPLE, LIGHTHOUSE], ids=lambda path: path.name)
def test_a_rehearsals_inputs_win_when_replayed(path):
    found = rehearsed(read(path))
    assert (found["won"], found["never_solved"], found["unaided"]) == (10, [], {})
    assert found["orders"] > 3
    assert not any("tag" in given or "tags" in given for given in found["inputs"])
    replay = Replay(read(path))
    replay.play("\n".join(map(json.dumps, found["inputs"])), "the rehearsal")
    assert replay.game.state()["result"] == "won"


def test_a_limit_written_in_minutes_fails_the_rehearsal(tmp_path):
    (tmp_path / "game.toml").write_text(SAMPLE.read_text().replace("limit_s = 3600", "limit_s = 10"))
    result = run("rehearse", tmp_path / "game.toml", "--games", 3)
    assert result.exit_code == 1
    assert "was NOT won" in result.output
    assert "Raise limit_s" in result.output


def test_a_rehearsal_tells_of_a_puzzle_that_solves_itself_and_one_out_of_reach():
    again = {"kind": "switches", "after": ["lid"], "open": {"chest": True}}
    encore = {"kind": "manual", "optional": True, "after": ["again", "word"]}
    found = rehearsed(idols(puzzles={"again": again, "encore": encore}))
    assert (found["unaided"], found["never_solved"]) == ({"again": 10}, ["encore"])


def test_a_quick_sequence_is_played_quickly():
    assert rehearsed(idols(puzzles={"chant": {"within_s": 0.2}}))["won"] == 10


def test_a_sample_is_copied_with_a_title_of_ones_own(tmp_path):
    assert (
        run("new", tmp_path, "--rules", "puzzles", "--sample", "Lighthouse", "--title", "Mine").exit_code == 0
    )
    assert read_game(tmp_path / "game.toml").game.document() == read(LIGHTHOUSE).document() | {
        "title": "Mine"
    }


def test_the_manuals_recipes_make_a_room_that_can_be_won():
    room = parse_game("\n".join(blocks("puzzles.md", "toml")), "puzzles.md").game
    assert {puzzle.kind for puzzle in room.puzzles.values()} == set(KEYS_OF_KIND)
    assert rehearsed(room)["won"] == 10


def test_the_manual_has_every_key_action_and_code():
    keys = [field.alias or name for model in MODELS for name, field in model.model_fields.items()]
    words = {*keys, *SPEC.game.actions, *SPEC.codes.verdicts, *SPEC.codes.alerts}
    shared = {*GameFile.model_fields, *common.actions}
    assert {
        word for word in words - shared if not re.search(rf"`[\w.]*\b{word}\b", text_of("puzzles.md"))
    } == set()


def printed(room, only=()):
    def secrets(kind, names):
        return dict.fromkeys(names, "K7K7K")

    printout = print_game(room, secrets, "http://hub.test", only=only)
    assert not [warning for warning in printout.warnings if not warning.startswith("safety")]
    return printout.pdf


def test_what_the_team_is_handed_holds_no_solution():
    words = " ".join(texts(printed(read(SAMPLE), ["label,clue,briefing"])))
    assert "The sun idol" in words
    assert "The night shares the south." in words
    assert "1886" not in words
    assert "The sun stands alone." not in words


def test_the_game_masters_sheets_hold_every_task_hint_and_answer():
    room = read(LIGHTHOUSE)
    words = " ".join(texts(printed(room, ["reset,solution"])))
    for text in ["Take the logbook off the keeper's desk", "The flint: in the tobacco tin", "0417"]:
        assert text in words
    assert all(hint in words for puzzle in room.puzzles.values() for hint in puzzle.hints)


def test_the_teams_card_signs_a_phone_in():
    assert scans(printed(read(SAMPLE), ["briefing"])) == [["http://hub.test/in/K7K7K"]]


def test_the_longest_clue_and_hint_are_printed_whole():
    text = "word " * 798 + "the end"
    assert (
        " ".join(texts(printed(idols(puzzles={"word": {"clue": text, "hints": [text]}})))).count("the end")
        == 2
    )
