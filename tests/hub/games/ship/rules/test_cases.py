from pathlib import Path

from tests.cases import GAMES, each_case


@each_case(GAMES / "ship.cases", GAMES / "cast.cases", Path(__file__).with_name("edges.cases"))
def test_the_case_holds(case):
    case.check()
