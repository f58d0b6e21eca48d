"""Games that come in packages of their own."""

import subprocess
import sys

import pytest

from hub.app.demo import running_demo
from hub.games import installed, spec_of
from hub.printing import print_game
from hub.starter import starter_of
from props.errors import InvalidInputError, PfahlerError
from props.gamefile import parse_game, read_game
from tests.hub.printing.paper import texts
from tests.hubs import SMALL, DeskHub
from tests.parts import until
from tests.plugins import EXAMPLE, on_the_path, pfahler, register

BARE = """
from collections.abc import Mapping
from typing import Annotated

from hub.games import GameSpec
from pfahler_beacons.rules import Beacons, Course
from props.gamefile.fields import Id, Table, refers_to


class Flag(Table):
    beside: Annotated[str, refers_to("flags")] | None = None


class Flags(Course):
    flags: Mapping[Id, Flag] = {}


SPEC = GameSpec(model=Flags, game=Beacons)
HALF = GameSpec(model=Flags, game=Beacons, starter="nowhere:STARTER", commands={"fly": "nowhere:command"})
"""
GAME = (EXAMPLE / "game.toml").read_text().replace('"beacons"', '"bare"')


@pytest.fixture
def site(tmp_path):
    """`bare` has a model and rules, and nothing more. The others are each broken in some way."""
    folder = tmp_path / "site"
    register(folder, bare="bare:SPEC", half="bare:HALF", crashes="crashes:SPEC", no_spec="bare:Flag")
    (folder / "bare.py").write_text(BARE)
    (folder / "crashes.py").write_text("1 / 0")
    (folder / "pfahler_beacons").symlink_to(EXAMPLE / "pfahler_beacons")
    with on_the_path(folder):
        yield folder


@pytest.fixture
def hub(site, tmp_path):
    (tmp_path / "game.toml").write_text(GAME)
    with DeskHub(tmp_path / "game.toml", tmp_path / "data") as desk:
        yield desk


def test_a_game_that_is_not_installed_is_told_from_those_that_are():
    with pytest.raises(InvalidInputError) as refusal:
        parse_game(GAME + "[flags]\nred = {}", "game.toml")
    (problem,) = refusal.value.problems
    assert all(rules in problem for rules in ("bare", *installed()))
    assert "install the package" in problem


@pytest.mark.parametrize(
    ("rules", "cause"), [("crashes", "ZeroDivisionError"), ("no_spec", "is not a GameSpec")]
)
def test_a_broken_game_says_why_and_stops_no_other(site, rules, cause):
    with pytest.raises(PfahlerError, match=f'"{rules}" is installed, but cannot be loaded: .*{cause}'):
        parse_game(GAME.replace("bare", rules), "game.toml")
    assert rules not in installed()
    assert {"bare", "psychostalker", "ship"} <= installed().keys()
    assert read_game(SMALL).game.rules == "psychostalker"


@pytest.mark.slow
def test_the_commands_work_beside_broken_games(site, tmp_path):
    assert "plan" in pfahler(site, "--help").stdout
    assert pfahler(site, "new", tmp_path / "chase", "--floors", 3).returncode == 0
    half = pfahler(site, "new", tmp_path / "half", "--rules", "half")
    assert (half.returncode, "No module named 'nowhere'" in half.stderr) == (2, True)
    assert "Traceback" not in half.stderr


def test_a_section_of_its_own_is_read_and_its_faults_are_named(site):
    assert (
        parse_game(GAME + '[flags]\nred = {}\nblue = { beside = "red" }', "g").game.flags["blue"].beside
        == "red"
    )
    with pytest.raises(
        InvalidInputError, match=r'flags.red.beside: there is no flag "rde". Did you mean "red"'
    ):
        parse_game(GAME + '[flags]\nred = { beside = "rde" }', "g")


def test_with_no_list_of_codes_a_cue_may_name_any(site):
    assert parse_game(GAME.replace('"won"', '"anything"'), "g").game.cues["fanfare"].verdict == ("anything",)


def test_the_default_starter_is_a_game(site):
    game = parse_game(starter_of("bare").write('The "big" race', 4, 2), "g").game
    assert (game.title, len(game.players), len(game.nodes)) == ('The "big" race', 4, 2)


def test_the_default_cards_are_a_badge_and_a_sign_in_each(site, hub):
    printout = print_game(parse_game(GAME, "g").game, hub.hub.secret_store.secrets, "http://hub.example")
    text = " ".join(texts(printout.pdf))
    assert (text.count("Ana"), text.count("Scan to sign in")) == (2, 2)
    assert hub.client().get("/props.pdf").data.startswith(b"%PDF")


def test_the_default_pages_show_each_viewer_what_is_theirs(hub):
    hub.do("tap", node="tower", uid="A0000001")
    assert "Ana finds tower." in hub.client().get("/").text
    assert "the tower" in hub.client("ana").get("/").text
    assert ["tower" in hub.client(who).get("/").text for who in ("ben", "screen")] == [False, False]
    code = hub.hub.secret_store.secret("codes", "players/ana")
    assert "That is the card of Ana." in hub.client("ben").get(f"/c/{code}").text


def test_the_default_story_is_a_timeline_for_the_game_master(hub):
    hub.do("tap", node="pond", uid="A0000002")
    hub.do("undo", line=1)
    for node in ("tower", "pond"):
        hub.do("tap", node=node, uid="A0000001")
    hub.do("confirm_result")
    for path in ("/story", "/rounds/1/story.html"):
        story = hub.client().get(path, follow_redirects=True).text
        assert ("Ana has found them all." in story, "Ben finds" in story) == (True, False)
        assert hub.client("ana").get(path).status_code == 403


@pytest.mark.slow
def test_the_default_demo_plays_to_the_end(site):
    with running_demo("bare", port=0, pace=100) as demo:
        until(lambda: demo.referee.snapshot().phase == "over", "a win", 60)


@pytest.mark.parametrize("rules", installed())
def test_each_part_of_a_built_in_game_loads(rules):
    spec = spec_of(rules)
    named = [name for name, value in vars(spec).items() if isinstance(value, str) and ":" in value]
    assert all(spec.part(name) for name in named if name not in ("about", "sample"))
    assert spec.read_sample().game.rules == rules


def test_reading_a_game_loads_no_pages_and_no_paper():
    code = (
        "import sys; from hub.app.commands import replay; from hub.games import installed; installed(); "
        "print(*{'flask', 'reportlab', 'paho'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
