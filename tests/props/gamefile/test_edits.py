import tomllib
from copy import deepcopy

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from props.errors import InvalidInputError
from props.gamefile import parse_game
from props.gamefile.edits import describe, diff, merge, rewrite
from tests.props.games import SHIP, SMALL, retyped

keys = st.sampled_from("abc")
leaves = st.integers(2, 4) | st.lists(st.integers(2, 4), max_size=2)
documents = st.dictionaries(
    keys, st.recursive(leaves, lambda inner: st.dictionaries(keys, inner), max_leaves=5)
)


@given(documents, documents)
def test_a_diff_leads_from_one_document_to_the_other(old, new):
    kept = deepcopy(old)
    assert merge(old, diff(old, new)) == new
    assert old == kept
    assert bool(diff(old, new)) == (old != new)


def test_a_patch_of_endless_depth_is_refused():
    patch = {}
    for _ in range(5000):
        patch = {"a": patch}
    with pytest.raises(InvalidInputError, match="nested"):
        merge({}, patch)


def test_a_patch_is_told_in_plain_lines():
    patch = {
        "extended": True,
        "start": "hall-1",
        "safety": {"phone": "555 0100"},
        "players": {"zoe": {"role": "victim", "name": "Zoë"}},
        "props": {"key-gold": {"at": None}},
    }
    assert describe(SMALL.game.document(), patch) == [
        "extended changes from false to true",
        'safety.phone is added: "555 0100"',
        'players.zoe is added: { role = "victim", name = "Zoë" }',
        'props.key-gold.at is removed (it was "room-201")',
    ]


def test_rewriting_touches_only_what_changes():
    text = retyped(SMALL, ('"A0:00:00:01"] }', '"A0:00:00:01"] }  # allergic to foam'))
    patch = {"players": {"ana": {"name": "Anna"}}, "doors": {"hatch": {"from": "hall-1", "to": "quad"}}}
    last_door = 'exit-west = { from = "hall-1", to = "quad" }\n'
    assert rewrite(text, patch) == text.replace('"Ana"', '"Anna"').replace(
        last_door, last_door + 'hatch = { from = "hall-1", to = "quad" }\n'
    )
    assert rewrite(SHIP.text, {}) == SHIP.text


def test_a_comment_stays_with_its_heading_when_the_table_above_is_emptied():
    text = "[players]\nana = {}\n\n# The props.\n[props]\n"
    assert rewrite(text, {"players": {"ana": None, "ben": {}}}) == text.replace("ana", "ben")


LAYOUTS = {
    "inline": SMALL.text,
    "no last newline": SMALL.text.rstrip(),
    "headings": tomlkit.dumps(SMALL.game.document()),
    "scattered": SMALL.text + '\n[players.dee]\nrole = "out"\n[props.ball-4]\nkind = "weapon"\n',
    "dotted": retyped(
        SMALL,
        (
            'ana = { role = "victim", name = "Ana", tags = ["A0:00:00:01"] }',
            'ana.role = "victim"\nana.name = "Ana"',
        ),
        ("extended = false", 'safety.stop_word = "Red"'),
    ),
}
CHANGES = [
    {"title": 'A "night" \\ of\n[places] # and more'},
    {"extended": True},
    {"house": {"who_s": 2.5}},
    {"safety": {"phone": "555 0100"}},
    {"players": {"ana": {"tags": ["0A000001"], "name": None}}},
    {"players": {"eve": {"role": "victim", "name": "Ève"}}},
    {"players": {"cho": None}, "props": {"sign-cho": None}},
    {"props": {"key-gold": {"at": None, "on": "exit-east"}, "ball-9": {"kind": "weapon"}}},
    {"nodes": None},
]


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=25)
@given(changes=st.lists(st.sampled_from(CHANGES), min_size=1, max_size=3))
def test_any_layout_of_toml_takes_any_patch(layout, changes):
    text = LAYOUTS[layout]
    for patch in changes:
        text, expected = rewrite(text, patch), merge(tomllib.loads(text), patch)
        assert tomllib.loads(text) == expected
    assert parse_game(text, "night.toml").game.rules == "psychostalker"
