from tests.cases import GAMES, each_case


@each_case(GAMES / "ship.cases")
def test_the_case_holds(case):
    case.check()
