"""The commands, flags, routes, actions and codes of each release, all of which must stay."""

import inspect
import json
import re
from pathlib import Path

import click
import pytest

import nodes.cli
from hub.app.commands import main
from props.gamefile.codes import codes
from tests.hubs import SHIP, SMALL, DeskHub

GAMES = {"psychostalker": SMALL, "ship": SHIP}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda folder: folder.name)
def released(request):
    return json.loads((request.param / "surface.json").read_text())


def test_every_command_keeps_its_flags(released):
    for typed, flags in released["commands"].items():
        program, name = typed.split()
        group = {"pfahler": main, "pfahler-node": nodes.cli.main}[program]
        command = group.get_command(click.Context(group), name)
        assert set(flags.split()) <= {flag for option in command.params for flag in option.opts}, typed


@pytest.mark.parametrize("rules", GAMES)
def test_a_game_keeps_its_routes_actions_and_codes(released, rules, tmp_path):
    with DeskHub(GAMES[rules], tmp_path / "data") as hub:
        routes = {
            f"{method} {re.sub('<[^>]*>', '*', rule.rule)}"
            for rule in hub.app.url_map.iter_rules()
            for method in rule.methods
        }
        actions = hub.referee.snapshot().actions
    assert set(released["routes"][rules]) - routes == set()
    for name, fields in released["actions"][rules].items():
        known = {field.removesuffix("_") for field in inspect.signature(actions[name].rule).parameters}
        assert set(fields.split()) <= known, name
    for kind, listed in released["codes"][rules].items():
        assert set(listed.split()) <= set(codes(rules, kind))
