from pathlib import Path

from tests.cases import GAMES, Case, each_case


@each_case(GAMES / "psychostalker.cases", *sorted(Path(__file__).parent.glob("cases/*.cases")))
def test_the_rule_book(case):
    case.check()


def test_a_case_that_does_not_hold_says_where():
    lines = ["0 start -> !started", "1 tick -> noted extra=1", "? phase = over", "? no.such = null"]
    assert [fault.partition(", but")[0] for fault in Case("wrong", "small.toml", lines).faults()] == lines
