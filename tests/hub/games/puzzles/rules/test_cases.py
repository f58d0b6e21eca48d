from pathlib import Path

from tests.cases import GAMES, each_case


@each_case(GAMES / "puzzles.cases", Path(__file__).with_name("edges.cases"))
def test_case(case):
    case.check()
