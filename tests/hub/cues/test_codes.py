"""Each codes.toml must list what the hub's source can give: no more, and no less."""

import ast

import pytest

from hub.games import installed
from hub.mqtt.presence import FAULTS
from props.gamefile.codes import codes
from tests.parts import ROOT

RULES, GAMES = ROOT / "hub" / "rules", ROOT / "hub" / "games"
# Where the code stands among the arguments of each function that is given one.
VERDICT_MAKERS = {"accept": 0, "refuse": 0, "_come_to": 3}
ALERT_MAKERS = {"alert": 0, "post": 0, "_tell": 0}


def given_in(paths, makers):
    found = set()
    for path in paths:
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call):
                name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
                if name == "ask_who" and makers is VERDICT_MAKERS:
                    found.add("who")
                elif name in makers and len(call.args) > makers[name]:
                    found.update(_texts(call.args[makers[name]]))
    return {code for code in found if isinstance(code, str) and not code.startswith("/")}


def _texts(argument):
    if isinstance(argument, ast.IfExp):
        return [*_texts(argument.body), *_texts(argument.orelse)]
    return [argument.value] if isinstance(argument, ast.Constant) else []


def source_of(rules):
    return [*RULES.glob("*.py"), *(GAMES / rules / "rules").rglob("*.py")]


@pytest.mark.parametrize("rules", installed())
def test_the_verdicts_are_those_of_the_rules(rules):
    assert set(codes(rules, "verdicts")) == given_in(source_of(rules), VERDICT_MAKERS)


@pytest.mark.parametrize("rules", installed())
def test_the_alerts_are_those_of_the_rules_and_the_hub(rules):
    hubs_own = [path for path in (ROOT / "hub").rglob("*.py") if GAMES not in path.parents]
    given = given_in([*source_of(rules), *hubs_own], ALERT_MAKERS) | {f"{part}_fault" for part in FAULTS}
    assert set(codes(rules, "alerts")) == given
