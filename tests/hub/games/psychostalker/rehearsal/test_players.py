from collections import Counter

import pytest

from hub.games.psychostalker.plan import make_plan
from hub.games.psychostalker.players import habits
from hub.games.psychostalker.rehearsal.run_through import RunThrough
from hub.referee.replay import Replay
from hub.rules import new_game
from props.gamefile import read_game, validate
from props.gamefile.edits import merge
from tests.hub.games.psychostalker.rehearsal.venues import corridor, game, random_game
from tests.hub.games.psychostalker.sample import SAMPLE
from tests.hubs import SMALL

PFAHLER = SAMPLE.game


def started(setup, patch=None):
    chase = new_game(validate(merge(setup.document(), patch or {}), "the game"))
    verdict = chase.decide(0, {"do": "start"})
    assert verdict.ok, verdict.message
    return chase


@pytest.fixture
def harmless_stalker(monkeypatch):
    monkeypatch.setattr(habits, "CATCHES", {"hall": 0, "room": 0})
    monkeypatch.setattr(habits, "SLAYS", 1)


@pytest.fixture(scope="module")
def runs():
    return [RunThrough(started(PFAHLER), str(seed)).play() for seed in range(20)]


def test_they_use_the_whole_rule_book_and_either_side_can_win(runs):
    codes = {beat.verdict.code for chase in runs for beat in chase.beats}
    assert codes == {
        *("passed", "arrived", "taken", "dropped", "read", "unlocked", "escaped"),
        *("hit", "recovered", "killed", "stalker_slain"),
        # The one thing that they cannot know beforehand.
        "irretrievable",
    }
    assert {chase.winner for chase in runs} == {"victims", "stalker"}


def test_a_game_replays_through_the_referee_with_the_same_verdicts(runs):
    replay = Replay(PFAHLER)
    replay.add(0, {"do": "start"})
    for beat in runs[0].beats:
        assert replay.add(beat.t, beat.input).verdict == beat.verdict
    assert replay.game.people.keys() == runs[0].game.people.keys()
    assert replay.game.results == runs[0].game.results


def retold(chase, setup=PFAHLER):
    """Each beat, with the game as it stood just before."""
    game = started(setup)
    for beat in chase.beats:
        yield game, beat.input, beat.verdict
        game.decide(beat.t, beat.input)


def test_nobody_acts_at_a_distance_though_the_rules_would_believe_them(runs):
    for chase in runs:
        for now, given, _ in retold(chase):
            at = now.people[given["player"]].at if "player" in given else None
            ways = now.venue.ways.get(at, [])
            match given["do"]:
                case "pass":
                    assert (given["door"], given["side"] == "near") in [(w.door, w.forward) for w in ways]
                case "arrive":
                    assert (given["at"], None) in [(way.to, way.door) for way in ways]
                case "take" | "read":
                    spot = now.spots[given["prop"]]
                    assert spot.at == at or (spot.on and spot.on in [way.door for way in ways])
                case "attach":
                    bearer = now.people[now.spots[given["prop"]].holder]
                    assert bearer.at == now.setup.doors[given["door"]].from_
                case "kill" | "hit":
                    assert now.people["sam"].at == at
                    assert now.setup.places[at].kind != "stairs"
                case "touch":
                    assert now.people[now.spots["artifact"].holder].at == now.people["sam"].at


def test_zombies_move_every_kind_of_thing(runs):
    moved = Counter(
        (now.venue.kinds[given["prop"]], "on" in given)
        for chase in runs
        for now, given, verdict in retold(chase)
        if verdict.code == "dropped" and now.people[given["player"]].role == "zombie"
    )
    assert moved.keys() >= {("key", False), ("weapon", False), ("clue", False), ("lock", True)}


@pytest.mark.parametrize("seed", range(5))
def test_where_a_key_lies_changes_nothing_until_somebody_has_been_there(seed):
    hiding_places = ("door-403", "door-402")
    plays = [
        RunThrough(
            started(PFAHLER, {"props": {"key-bronze": {"at": PFAHLER.doors[door].to}}}), str(seed)
        ).play()
        for door in hiding_places
    ]
    inputs = [[beat.input for beat in play.beats] for play in plays]
    first_visit = next(n for n, given in enumerate(inputs[0]) if given.get("door") in hiding_places)
    assert first_visit > 5
    assert inputs[0][: first_visit + 1] == inputs[1][: first_visit + 1]
    assert inputs[0] != inputs[1]


def test_left_in_peace_they_solve_any_plan(harmless_stalker):
    for seed in range(100):
        setup = random_game(seed)
        run = RunThrough(started(setup, make_plan(setup, seed).patch), "").play()
        # The first one out may go off with a key that the others need.
        is_stranded = any(alert.code == "stranded" for alert in run.game.alerts.values())
        assert run.winner == "victims" or (run.times("escaped") and is_stranded), seed


def test_one_key_is_carried_from_lock_to_lock(harmless_stalker):
    places = {"hall": {"kind": "hall"}, "lab": {"kind": "room"}, "store": {"kind": "room"}}
    doors = {"outer": ("hall", "lab"), "inner": ("lab", "store"), "exit": ("hall", "quad")}
    spots = {
        "lock-a-0": {"on": "outer"},
        "lock-a-1": {"on": "inner"},
        "lock-b-0": {"on": "exit"},
        "key-a-0": {"at": "hall"},
        "key-b-0": {"at": "store"},
        "ball-0": {"at": "hall"},
    }
    chase = started(game(places, doors, {"a": (2, 1), "b": (1, 1)}, victims=1), {"props": spots})
    run = RunThrough(chase, "").play()
    assert [beat.input["door"] for beat in run.beats if beat.verdict.code == "unlocked"][:2] == [
        "outer",
        "inner",
    ]
    assert run.winner == "victims"


def test_in_a_normal_game_those_who_get_out_win():
    runs = [RunThrough(started(read_game(SMALL).game), str(seed)).play() for seed in range(20)]
    assert {(run.winner, bool(run.times("escaped"))) for run in runs} == {
        ("victims", True),
        ("stalker", False),
    }


def test_with_no_other_floor_the_stalker_recovers_by_himself():
    setup = corridor(4, {"a": (1, 1), "b": (1, 1)}, victims=4)
    runs = [RunThrough(started(setup, make_plan(setup, 1).patch), str(seed)).play() for seed in range(5)]
    assert any(beat.input == {"do": "recover"} and beat.verdict.ok for run in runs for beat in run.beats)


def test_a_game_that_nobody_can_win_is_given_up(harmless_stalker):
    chase = started(read_game(SMALL).game)
    chase.decide(0, {"do": "place", "prop": "key-bronze", "at": "room-101"})
    run = RunThrough(chase, "").play()
    assert run.winner is None
    assert habits.LONGEST_GAME_S - 120 < run.seconds <= habits.LONGEST_GAME_S
