"""`pfahler roster` on whole files, each of a kind that organisers really have."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.app.commands import main
from hub.printing import print_game
from hub.storage.secret_store import SecretStore
from props.gamefile import read_game
from tests.hub.printing.paper import texts
from tests.props.games import SMALL

FILES = Path(__file__).parent / "files"
BOTH = ["Ana Reyes", "Ben Cole"]


@pytest.fixture
def imported(tmp_path):
    """Import a file into the small game. Returns the game, its new players and what was printed."""

    def run(file, *options):
        (path := tmp_path / "game.toml").write_text(SMALL.text, encoding="utf-8")
        result = CliRunner().invoke(main, ["roster", str(path), str(FILES / file), *options])
        assert result.exit_code == 0, result.output
        game = read_game(path).game
        return game, [new for it, new in game.players.items() if it not in SMALL.game.players], result.output

    return run


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("eventbrite.csv", BOTH),
        ("pretix.csv", BOTH),
        ("msforms.csv", BOTH),
        ("forms-question.csv", BOTH),
        ("fullname-and-surname.csv", BOTH),
        ("roster.xlsx", BOTH),
        ("forms-answer-as-header.csv", [*BOTH, "Cho Park"]),
        ("forms-resubmit.csv", BOTH),
        ("namesakes.csv", ["Alex Kim", "Alex Kim", "Ben Cole"]),
        ("cp1252-caron.csv", ["Miloš Novak", "Ben Cole"]),
        ("cp1250.csv --encoding cp1250", ["Jiří Dvořák", "Ben Cole"]),
    ],
)
def test_a_file_gives_its_people(imported, arguments, names):
    assert [player.name for player in imported(*arguments.split())[1]] == names


def test_a_printed_badge_number_is_no_tag_and_the_report_says_so(imported):
    _, players, report = imported("badge-number.csv")
    assert [(player.name, player.tags) for player in players] == [(name, ()) for name in BOTH]
    assert 'Column 2, "Badge #": Not used' in report


def test_a_decimal_uid_is_big_endian(imported):
    players = imported("be-decimal.csv", "--uid-format", "decimal")[1]
    assert [player.tags for player in players] == [("E0020755",), ()]


@pytest.mark.slow
def test_names_in_every_script_are_imported_and_printed(imported, tmp_path):
    game, players, _ = imported("scripts.csv")
    assert [player.name for player in players] == (FILES / "scripts.csv").read_text("utf-8").splitlines()[1:]
    printout = print_game(game, SecretStore(tmp_path).secrets, "http://10.0.0.2")
    assert [warning for warning in printout.warnings if "font" in warning] == []
    printed = " ".join(texts(printout.pdf))
    assert all(name in printed for name in ("王小明", "김민준", "Əli Məmmədov"))
