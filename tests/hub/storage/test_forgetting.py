"""Deleted means gone."""

import re

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.rules.forgetting import without_players
from hub.rules.spec import installed
from props.gamefile import read_game, validate
from tests.hub.app.library.libraries import live_library
from tests.hubs import SMALL, Api, DeskHub

HERS = """
[props.sign-anastasia]  # Anastasia Sample drew this.
kind = "sign"
owner = "anastasia"

# Keep this comment.
[cues.anastasia-dies]
verdict = "killed"
player = "anastasia"
sound = "scream"
first_only = true
"""


@pytest.fixture
def game(tmp_path):
    text = re.sub(r"\bana\b", "anastasia", SMALL.read_text()).replace('"Ana"', '"Anastasia Sample"')
    text = re.sub(r"(?m)^sign-anastasia .*\n", "", text)
    (path := tmp_path / "game.toml").write_text(text + HERS)
    return path


def start(game, on_change="stop"):
    return DeskHub(game, game.parent / "data", on_change=on_change)


def forget(game, **form):
    with start(game) as hub:
        answer = hub.client().post("/evening/forget", json=form).json
    assert answer["ok"], answer
    return answer["message"]


def naming_her(game):
    files = filter(lambda path: path.is_file(), game.parent.glob("data/**/*"))
    return [path for path in files if b"anastasia" in path.read_bytes().lower() + path.name.encode()]


def test_no_file_in_the_data_directory_holds_a_name(game):
    data = game.parent / "data"
    CliRunner().invoke(main, ["provision", str(game), "--data", str(data)])
    with start(game) as hub:
        hub.client("anastasia")
        names = [
            "players/anastasia",
            "props/sign-anastasia",
            "props/an-old-sign-of-anastasia",
            "props/key-bronze",
        ]
        codes = hub.hub.secret_store.secrets("codes", names)
        for helper in ("Anastasia S.", "Dana"):
            assert hub.client().post("/staff", json={"name": helper, "role": "host"}).json["ok"]
        hub.chores.do()
    (data / "cues.json").write_text('{"spent": ["first/anastasia-dies"]}')
    for crashed in (".secrets.json.1a.new", "rounds/.2.sqlite.1a.new", "backups/.1-1.sqlite.1a.new"):
        (data / crashed).write_text("Anastasia")
    CliRunner().invoke(main, ["restore", "--data", str(data)])
    assert len(naming_her(game)) >= 10

    assert "name someone" not in forget(game)

    assert naming_her(game) == []
    assert (data / "bundles" / "node-wand" / "node.toml").exists()
    (data / "secrets.json").unlink()
    with start(game) as hub:
        assert hub.hub.secret_store.known("codes")["props/key-bronze"] == codes["props/key-bronze"]
        assert "Dana" in hub.client().get("/staff").text


def test_applying_the_game_file_brings_its_changes_and_newcomers_but_nobody_back(game):
    forget(game)
    with start(game, "apply") as hub:
        assert hub.referee.setup.players == {}
    game.write_text(game.read_text() + '\n[players.dee]\nrole = "victim"\n')
    for _ in range(2):
        game.write_text(
            game.read_text() + f'\n[places.attic-{_}]\nkind = "hall"\nfloor = 1\njoins = ["hall-1"]\n'
        )
        with start(game, "apply") as hub:
            assert (list(hub.referee.setup.players), f"attic-{_}" in hub.referee.setup.places) == (
                ["dee"],
                True,
            )
        assert naming_her(game) == []
    forget(game)
    game.write_text(game.read_text() + '\n[places.cellar]\nkind = "hall"\nfloor = 1\njoins = ["hall-1"]\n')
    with start(game, "apply") as hub:
        assert (hub.referee.setup.players, naming_her(game)) == ({}, [])


@pytest.mark.parametrize("at_once", [True, False])
def test_the_game_file_can_be_cleared_too_and_keeps_its_other_comments(game, at_once):
    game.write_text(
        game.read_text()
        + '\n[places.den]  # Ask Sample first.\nname = "Den #2"\n'
        + 'kind = "hall"\nfloor = 1\njoins = ["hall-1"]\n'
    )
    if not at_once:
        forget(game)
        assert read_game(game).game.players
    assert "out of game.toml too" in forget(game, game_file=True)
    text = game.read_text()
    assert not re.search("(?i)anastasia|sample first", text)
    assert read_game(game).game.places["den"].name == "Den #2"
    with start(game) as hub:
        assert (hub.referee.last_line, hub.referee.setup.players) == (0, {})


def test_writing_back_afterwards_takes_the_players_out_and_keeps_what_was_typed_meanwhile(game):
    with start(game) as hub:
        hub.client().post("/evening/forget", json={})
        game.write_text(game.read_text().replace("A small night", "A long night"))
        assert hub.client().post("/setup/save", json={}).json["ok"]
    written = read_game(game).game
    assert (written.players, written.title) == ({}, "A long night in Pfahler")


@pytest.mark.slow
@pytest.mark.parametrize("is_faulty", [False, True])
def test_no_file_in_a_library_holds_a_name_and_the_editors_other_changes_stay(game, is_faulty):
    library = game.parent / "data"
    with live_library(library) as organiser:
        editing, api = organiser.bring(game), Api(organiser.site.hosting.network.own_url)
        editing.do("provision")
        editing.do("play")
        api.get("/api/links")
        editing.set("title", "Not yet applied")
        if is_faulty:
            editing.folder.file.write_text(editing.text.replace("floor = 2", 'floor = "up"', 1))
        assert api.request("/evening/forget", {})[1]["ok"]
        if is_faulty:
            editing.folder.file.write_text(editing.text.replace('floor = "up"', "floor = 2"))
        else:
            assert naming_her(game) == []
            editing.refusal("undo")
        editing.do("play")
        assert (api.state()["title"], api.state()["players"]) == ("Not yet applied", {})
        assert not editing.document.get("players")


def test_the_organisers_own_words_that_hold_a_name_are_pointed_out(game):
    game.write_text(
        game.read_text()
        + '\n[places.den]\nname = "Anastasia’s den"\nkind = "hall"\nfloor = 1\njoins = ["hall-1"]\n'
    )
    assert 'name someone: "Anastasia’s den".' in forget(game)


@pytest.mark.parametrize("rules", [rules for rules, spec in installed().items() if spec.sample])
def test_each_sample_is_still_a_game_without_its_players_and_keeps_its_nodes(rules):
    sample = installed()[rules].read_sample().game
    left = validate(without_players(sample.document(), sample.players), "the sample")
    assert (left.document().get("players"), left.nodes.keys()) == (None, sample.nodes.keys())
