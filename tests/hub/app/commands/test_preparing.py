"""`new`, `roster` and `print`: from an empty folder to paper."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from props.gamefile import read_game
from tests.hub.printing.paper import scans, texts
from tests.hubs import DeskHub

GAME = Path("night/game.toml")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pfahler(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--extended --nodes 0",
        "--floors 1 --rooms 7 --exits 1 --players 2",
        "--floors 1 --rooms 1,2 --players 9",
        "--floors 9 --stairs 5 --exits front,Süd --players 60 --nodes 20",
        "--rooms b01-b03,G1,401-402 --rooms '2:Lab, 3:Σ' --stairs main",
        """--title 'A "night" # \\ [x]' --players 'Sam, Zoë, Σοφία'""",
        "--rules ship",
        "--rules Ship --players Ada,Bo --nodes 3 --timezone europe/paris",
    ],
)
def test_a_new_game_passes_the_check(options):
    pfahler(f"new night {options}")
    assert "ready to play" in pfahler(f"check {GAME}")


@pytest.mark.parametrize("options", ["", "--extended", "--rooms 1,2 --exits 1 --nodes 0"])
def test_a_new_game_has_the_props_for_a_plan_of_depth_three(options):
    pfahler(f"new night {options}")
    assert "depth 3" in pfahler(f"plan {GAME} --depth 3 --seed 1")


def test_ranges_become_rooms_doors_and_floors():
    pfahler("new night --rooms 101-103,301–312 --stairs east,west --exits front --nodes 2")
    game = read_game(GAME).game
    assert len(game.doors) == 16
    assert (game.doors["door-312"].from_, game.places["room-312"].floor) == ("hall-3", 3)
    assert game.places["stairs-west-2-3"].joins == ("hall-2", "hall-3")
    assert game.is_exit("exit-front")
    assert len(game.nodes) == 2
    assert "exit-front" in game.nodes


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--rooms 212-201", "runs backwards"),
        ("--rooms 201-12", "runs backwards"),
        ("--rooms 101-212", "spans floors"),
        ("--rooms 101-", "not a room or a range"),
        ("--rooms 101-103,102", "room 102 is there twice"),
        ("--rooms 1:1-9999", "over 900 rooms"),
        ("--rooms 301 --floors 2", "some are on floor 3"),
        ("--exits 0", "--exits: give a number"),
        ("--stairs east,East", "is there twice"),
        ("--players 1", "--players: give a number"),
        ("--players Ana,ana", '"ana" is on line 1 too'),
        ("--nodes 99", "there is work for 11 nodes"),
        ("--rules ship --floors 2", "--floors is for --rules psychostalker"),
        ("--rules ship --timezone Mars", "no time zone"),
        ("--roster nobody.csv", "no such file"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(options, told):
    assert told in pfahler(f"new night {options}", status=2)
    assert not GAME.parent.exists()


def test_new_never_overwrites():
    pfahler("new night --title Mine")
    assert "already there" in pfahler("new night", status=2)
    assert read_game(GAME).game.title == "Mine"


@pytest.mark.parametrize("rules", ["psychostalker", "ship"])
def test_a_roster_replaces_the_samples_and_keeps_the_comments(rules):
    Path("r.csv").write_text("Name;Tag\nSam;1426522848\n" + "".join(f"Guest {n};\n" for n in range(8)))
    pfahler(f"new night --rules {rules}")
    before = GAME.read_text()
    assert "bare digits" in pfahler(f"roster {GAME} r.csv", status=2)
    assert "players.sam is added" in pfahler(f"roster {GAME} r.csv --uid-format usb --dry-run")
    assert GAME.read_text() == before

    pfahler(f"roster {GAME} r.csv --uid-format usb")
    source = read_game(GAME)
    assert source.game.tag_owners == {"E0020755": "sam"}
    assert "sample" not in source.text
    assert all(line in source.text for line in before.splitlines() if "#" in line)
    pfahler(f"check {GAME}")
    assert "already has all" in pfahler(f"roster {GAME} r.csv --uid-format usb")

    pfahler(f"new other --rules {rules} --roster r.csv --uid-format usb")
    assert read_game(Path("other/game.toml")).game.players == source.game.players
    pfahler("check other/game.toml")


def test_print_says_which_address_it_used(monkeypatch):
    monkeypatch.setattr("hub.app.commands.print.lan_address", lambda: "192.0.2.7")
    pfahler("new night")
    assert "http://192.0.2.7:8080 (this machine" in pfahler(f"print {GAME} -o p.pdf --only key-gold")
    assert scans(Path("p.pdf").read_bytes())[0][0].startswith("http://192.0.2.7:8080/c/")


def test_print_overwrites_only_a_pdf():
    pfahler("new night")
    for _ in range(2):
        pfahler(f"print {GAME} -o p.pdf --only key-gold --url hub.example")
    assert "is not a PDF" in pfahler(f"print {GAME} -o {GAME} --url hub.example", status=2)
    assert "there is no folder" in pfahler(f"print {GAME} -o no/p.pdf --url hub.example", status=2)
    assert read_game(GAME).game.players


def test_a_late_joiner_is_printed_and_the_card_signs_them_in():
    pfahler("new night")
    with DeskHub(GAME, Path("pfahler-data")) as desk:
        assert desk.do("edit", patch={"players": {"zed": {"role": "victim", "name": "Zed"}}}).ok
        GAME.write_text(GAME.read_text().replace("Lights on", "Pineapple"))
        pfahler(f"print {GAME} -o p.pdf --only zed --url http://hub.example")
        pdf = Path("p.pdf").read_bytes()
        assert all("Zed" in page and "Pineapple" in page for page in texts(pdf))
        token = scans(pdf)[-1][0].removeprefix("http://hub.example/in/")
        assert desk.client().get("/api/links").json["zed"]["token"] == token


def test_what_was_made_in_play_is_printed_too():
    pfahler("new night --rules ship")
    with DeskHub(GAME, Path("pfahler-data")) as desk:
        assert desk.do("grant", player="sample-2", what="Hat box", bag=True).ok
    pfahler(f"print {GAME} -o p.pdf --only items,envelopes --url http://hub.example")
    words = " ".join(texts(Path("p.pdf").read_bytes()))
    assert (words.count("Hat box"), words.count("Sword cane")) == (2, 1)
