import re
from itertools import groupby

import pytest

from hub.printing import print_game
from hub.storage.secret_store import SecretStore
from tests.hub.games.ship.rules.crossing import CAST, Crossing
from tests.hub.printing.paper import scans, texts

URL = "http://192.168.1.2:8080"


@pytest.fixture
def printed(tmp_path):
    def printed(ship, *only):
        printout = print_game(ship.game.on_paper(), SecretStore(tmp_path).secrets, URL, only=only)
        assert [warning for warning in printout.warnings if not warning.startswith("safety")] == []
        return printout.pdf

    return printed


def packets(pdf):
    """The words of each run of pages that belong together, by whose packet it is."""
    runs = groupby(texts(pdf), lambda page: next(iter(re.findall(r"Packet for (\w+)", page)), None))
    return [(whose, " ".join(pages)) for whose, pages in runs]


def test_a_packet_has_all_of_one_character_and_its_pages_come_together(printed):
    found = packets(printed(Crossing(file=CAST, central_at="Room 214")))
    assert [whose for whose, _ in found if whose] == ["Ada", "Bo", "Cy"]
    ada, loose = dict(found)["Ada"], found[-1][1]
    wanted = ["Scan to sign in", "Room 214", "false name", "Money: $12.50", "Uses: 2", "Every attack +1"]
    wanted += ["On Person", "In Room", "What is inside", "UNHURT", "AWAKE", " 1 2 3 4 5 6 7 8 9 10 "]
    wanted += ["On Person: Cavalry sabre; Valise; Nerve tonic; Signet ring Valise: Diary"]
    assert [words for words in wanted if words not in ada] == []
    assert [words for words in ("Satchel", "Locket", " 10 11") if words in ada] == []
    assert ("Locket" in loose, "saloon" in loose) == (True, False)


def test_long_text_flows_on_and_no_word_is_lost(printed):
    story = [f"w{number}" for number in range(3400)]
    paragraphs = "\n\n".join(" ".join(story[at : at + 170]) for at in range(0, len(story), 170))
    ship = Crossing(players={"ada": {"backstory": paragraphs, "goals": "Land.", "hp": 1000}})
    pages = texts(printed(ship, "ada"))
    assert re.findall(r"\bw\d+", " ".join(pages)) == story
    assert "BACKSTORY, CONTINUED" in pages[1]
    assert "GOALS Land." in " ".join(pages)
    assert " 999 1000" in pages[-1]


def test_a_packet_printed_again_follows_the_play_and_its_sign_in_scans(printed, tmp_path):
    ship = Crossing(file=CAST).board()
    ship.give("ada", item="tonic", to="bo")
    ship.use("bo", item="tonic")
    ship.confide("bo", text="Cy is your cousin.")
    pdf = printed(ship, "bo")
    assert all(words in " ".join(texts(pdf)) for words in ("Nerve tonic", "Uses: 1", "your cousin"))
    assert scans(pdf)[0] == [f"{URL}/in/{SecretStore(tmp_path).secret('players', 'bo')}"]
