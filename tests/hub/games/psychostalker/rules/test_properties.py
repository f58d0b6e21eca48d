"""Random games. Hypothesis supplies the dice, and the moves lean towards those that the rules accept."""

import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.referee.replay import Replay
from hub.rules.lights import light, relit
from hub.storage.history import reopen
from props.errors import InvalidInputError
from tests.cases import GAMES, game_file
from tests.hub.games.psychostalker.rules.oracle import can_be_had
from tests.hub.games.psychostalker.rules.random_play import random_edit, random_game, random_inputs
from tests.hubs import DeskHub

names = st.sampled_from(["small.toml", "small-extended.toml"])
seeds = st.integers(0, 2**32)
lengths = st.integers(1, 120)


def played(name, timed_inputs):
    replay = Replay(game_file(name))
    for t, sent in timed_inputs:
        replay.add(t, sent)
    return replay


def rows(game):
    """Every table, less the alerts that only lateness raises."""
    tables = {name: dict(table) for name, table in game.tables.items()}
    tables["alerts"] = {key: alert for key, alert in game.alerts.items() if alert.code != "verdict_changed"}
    return tables


def assert_sound(game):
    state = json.loads(json.dumps(game.state()))
    for prop_id, prop in state["props"].items():
        assert sum(prop[field] is not None for field in ("at", "on", "holder")) == 1
        holders = [player for player, person in state["players"].items() if prop_id in person["holds"]]
        assert holders == ([prop["holder"]] if prop["holder"] and prop["kind"] != "sign" else [])
        hung = [
            door for door, doorway in state["doors"].items() if prop_id in (doorway["lock"], doorway["key"])
        ]
        assert hung == ([prop["on"]] if prop["on"] and prop["kind"] != "sign" else [])
    for door in state["doors"].values():
        assert door["locked"] == bool(door["lock"] and not door["key"])
        assert not door["key"] or state["props"][door["key"]]["make"] == state["props"][door["lock"]]["make"]
    for person in state["players"].values():
        kinds = {state["props"][prop]["kind"] for prop in person["holds"]}
        assert person["at"] in state["places"]
        if person["role"] == "zombie":
            assert len(person["holds"]) <= 1
        elif person["role"] == "victim" and person["in_play"]:
            assert not kinds & {"lock", "clue"}
        else:
            assert not kinds
        if person["role"] == "stalker":
            assert state["places"][person["at"]]["kind"] != "outside"
    assert state["phase"] != "running" or state["victims_left"]


@pytest.mark.slow
@settings(max_examples=60)
@given(names, seeds, lengths)
def test_every_input_leaves_a_sound_game(name, seed, length):
    replay = Replay(game_file(name))
    game = replay.game
    for t, sent in random_inputs(game, Random(seed), length):
        had, before = can_be_had(game.setup, game.spots), game.copy()
        entry = replay.add(t, sent)
        assert_sound(game)
        lost = had - can_be_had(game.setup, game.spots)
        raised = [c.new.code for c in entry.changes if c.table == "alerts"]
        assert bool(lost) == ("stranded" in raised)
        if (
            entry.verdict.code == "dropped"
            and game.people[sent.get("player") or sent["tag"]].role == "zombie"
        ):
            assert not lost
        if not entry.verdict.ok:
            assert (game.spots, game.doorways) == (before.spots, before.doorways)
        if (lit := relit(game, entry.changes)) is not None:
            for node in game.setup.nodes.keys() - lit:
                assert light(game, node) == light(before, node)
                assert game.opens_for(node) == before.opens_for(node)


@pytest.mark.slow
@settings(max_examples=40)
@given(names, seeds, lengths)
def test_any_edit_leaves_a_sound_game(name, seed, length):
    dice, replay = Random(seed), Replay(game_file(name))
    for t, sent in random_inputs(replay.game, dice, length):
        replay.add(t, sent)
        if dice.random() < 0.15:
            try:
                replay.add(t, {"do": "edit", "patch": random_edit(replay.game, dice)})
            except InvalidInputError:
                continue
        assert_sound(replay.game)
        assert set(replay.game.reach.lost(replay.game.spots)) == replay.game.venue.sought - can_be_had(
            replay.game.setup, replay.game.spots
        )


@settings(max_examples=40)
@given(names, seeds, st.integers(2, 60))
def test_any_order_of_arrival_ends_as_the_order_of_time(name, seed, length):
    dice = Random(seed)
    inputs = random_game(game_file(name), dice, length)
    in_order, shuffled = played(name, inputs), played(name, dice.sample(inputs, len(inputs)))
    assert rows(shuffled.game) == rows(in_order.game)
    assert {e.t: e.verdict for e in shuffled.entries} == {e.t: e.verdict for e in in_order.entries}
    assert shuffled.game.state() | {"alerts": []} == in_order.game.state() | {"alerts": []}


@settings(max_examples=60)
@given(names, seeds, lengths)
def test_undoing_a_line_equals_a_tick_in_place_of_both(name, seed, length):
    dice = Random(seed)
    inputs = random_game(game_file(name), dice, length)
    at = dice.randrange(len(inputs))
    target = dice.randrange(at + 1)
    undone, ticked = list(inputs), list(inputs)
    undone.insert(at + 1, (inputs[at][0], {"do": "undo", "line": target + 1}))
    ticked.insert(at + 1, (inputs[at][0], {"do": "tick"}))
    ticked[target] = (inputs[target][0], {"do": "tick"})
    assert played(name, undone).game.state() == played(name, ticked).game.state()


@pytest.mark.slow
@settings(max_examples=15)
@given(name=names, seed=seeds, length=lengths)
def test_a_reopened_journal_equals_the_live_state(tmp_path_factory, name, seed, length):
    dice, data = Random(seed), tmp_path_factory.mktemp("data")
    with DeskHub(GAMES / name, data) as desk:
        lines, last = [], 0
        for t, sent in random_game(game_file(name), dice, length):
            desk.wait(t - last)
            lines.append(desk.referee.submit(sent).line)
            last = t
            if dice.random() < 0.05:
                desk.do("undo", line=dice.choice(lines))
        live, reopened = desk.referee.snapshot(), reopen(desk.referee.journal)
    assert rows(reopened) == rows(live)
    assert reopened.state() == live.state()


def test_random_games_reach_the_rare_verdicts():
    """The properties prove little unless their games get this far."""
    codes = Counter(
        entry.verdict.code
        for seed in range(40)
        for name in ("small.toml", "small-extended.toml")
        for entry in played(name, random_game(game_file(name), Random(seed), 100)).entries
    )
    rare = ["irretrievable", "own_loot", "hands_full", "escaped", "recovered", "stalker_slain", "revived"]
    assert [code for code in rare if not codes[code]] == []
    assert codes["not_running"] < codes.total() / 3
