import re
from collections import Counter
from itertools import permutations

import pytest

from hub.games.psychostalker.plan import make_plan
from hub.rules import new_game
from props.errors import PfahlerError
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.hub.games.psychostalker.rehearsal.venues import (
    corridor,
    fewest_keys_to_get_out,
    game,
    places_open,
    random_game,
    searches_to_get_out,
)
from tests.hub.games.psychostalker.sample import SAMPLE

PFAHLER = SAMPLE.game
THREE_MAKES = {"a": (1, 1), "b": (1, 1), "c": (1, 1)}


def patched(setup, patch):
    return validate(merge(setup.document(), patch), "the plan")


def planned(setup, seed=1, depth=None, **more):
    return patched(setup, make_plan(setup, seed, depth, **more).patch)


def refusal(setup, depth=None):
    with pytest.raises(PfahlerError) as caught:
        make_plan(setup, 1, depth)
    return str(caught.value)


def locked_doors(setup):
    return {prop.on for prop in setup.props.values() if prop.kind == "lock"}


@pytest.mark.slow
def test_each_plan_of_a_random_venue_can_be_solved_and_is_as_deep_as_asked():
    plans = Counter()
    for seed in range(150):
        setup = random_game(seed)
        for depth in range(1, 6):
            try:
                chase = planned(setup, seed, depth)
            except PfahlerError:
                break
            plans[depth] += 1
            assert not new_game(chase).check().errors, seed
            assert searches_to_get_out(chase) == fewest_keys_to_get_out(chase) == depth, seed
            inside = [place for place in chase.places if not chase.is_outside(place)]
            assert all(chase.start in places_open(chase, (), place) for place in inside), seed
    assert plans[1] == 150
    assert plans[4] > 10


def test_what_a_refusal_advises_does_give_the_depth():
    advised = Counter()
    for seed in range(60):
        setup = random_game(seed)
        try:
            make_plan(setup, seed, 4)
            continue
        except PfahlerError as trouble:
            why = str(trouble)
        deepest = int(re.search(r"the deepest is --depth (\d)", why)[1])
        assert make_plan(setup, seed + 1, deepest).depth == deepest < 4
        rooms = range(int(found[1]) if (found := re.search(r"Add (\d+) room", why)) else 0)
        pairs = range(int(found[1]) if (found := re.search(r"(\d+) lock(?:s, each)? of a new", why)) else 0)
        advised["rooms" if rooms else "locks"] += 1
        more = {
            "places": {f"new-{n}": {"kind": "room", "floor": 1} for n in rooms},
            "doors": {f"new-{n}": {"from": setup.start, "to": f"new-{n}"} for n in rooms},
            "props": {
                f"{k}-new-{n}": {"kind": k, "make": f"new-{n}"} for n in pairs for k in ("lock", "key")
            },
        }
        assert searches_to_get_out(planned(patched(setup, more), seed, 4)) == 4, (seed, why)
    assert min(advised["rooms"], advised["locks"]) > 5


def deepest_by_trying_everything(setup):
    locks = [prop_id for prop_id, prop in setup.props.items() if prop.kind == "lock"]
    exits = [door for door in setup.doors if setup.is_exit(door)]
    makes, deepest = {setup.props[lock].make for lock in locks}, 0
    spots = [*setup.doors, *[None] * (len(locks) - len(exits))]
    for doors in {hung for hung in permutations(spots, len(locks)) if set(exits) <= set(hung)}:
        chase = patched(
            setup, {"props": {lock: {"on": door} for lock, door in zip(locks, doors, strict=True)}}
        )
        for order in permutations(makes):
            reached = [places_open(chase, order[:found]) for found in range(len(order) + 1)]
            depth = next(found for found, places in enumerate(reached) if "quad" in places)
            if all(reached[found] < reached[found + 1] for found in range(depth)):
                deepest = max(deepest, depth)
    return deepest


def test_in_small_venues_no_depth_that_exists_is_refused():
    compared = 0
    for seed in range(150):
        setup = random_game(seed, largest=5)
        if sum(prop.kind == "lock" for prop in setup.props.values()) == 3 and len(setup.doors) < 7:
            deepest = deepest_by_trying_everything(setup)
            assert make_plan(setup, seed, deepest).depth == deepest
            compared += deepest > 1
    assert compared > 5


def test_a_room_with_two_doors_gets_a_lock_on_each():
    places = {"hall": {"kind": "hall"}, "lab": {"kind": "room"}}
    doors = {"front": ("hall", "lab"), "back": ("hall", "lab"), "exit": ("hall", "quad")}
    assert locked_doors(planned(game(places, doors, THREE_MAKES), depth=2)) == {"front", "back", "exit"}
    why = refusal(game(places, doors, {"a": (1, 1), "b": (1, 1)}), depth=2)
    assert "every way into a locked part. Add 1 lock of a new make" in why


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_locks_go_on_doors_with_nodes_first(depth):
    setup = corridor(12, THREE_MAKES, nodes=["door-3", "door-8"])
    for seed in range(10):
        assert locked_doors(planned(setup, seed, depth)) == {"exit-0", "door-3", "door-8"}


def test_a_spare_lock_shuts_neither_people_nor_its_own_key_in():
    places = {name: {"kind": "room"} for name in ("hall", "cellar", "lab", "store")}
    doors = {"hatch": ("cellar", "hall"), "outer": ("hall", "lab"), "inner": ("lab", "store")}
    setup = game(places, doors | {"exit": ("hall", "quad")}, {"a": (4, 1)})
    for seed in range(10):
        assert locked_doors(planned(setup, seed)) in ({"exit", "outer", None}, {"exit", "inner", None})


def test_a_lock_with_no_door_left_lies_loose():
    plan = make_plan(corridor(1, THREE_MAKES), 1)
    assert plan.depth == 2
    assert sum(bool(plan.spots[f"lock-{make}-0"].at) for make in "abc") == 1
    assert "lies loose" in plan.notes[0]


def test_a_seed_means_one_plan_and_seeds_differ():
    assert make_plan(PFAHLER, 7) == make_plan(PFAHLER, 7)
    assert len({str(make_plan(PFAHLER, seed).patch) for seed in range(20)}) == 20


def test_the_plan_does_not_depend_on_where_things_lay():
    assert make_plan(planned(PFAHLER, 1), 2).spots == make_plan(PFAHLER, 2).spots


def test_keys_are_in_rooms_and_half_the_weapons_need_no_key():
    for seed in range(20):
        chase = planned(PFAHLER, seed)
        assert {chase.places[p.at].kind for p in chase.props.values() if p.kind == "key"} == {"room"}
        weapons = [prop.at for prop in chase.props.values() if prop.kind == "weapon"]
        assert sum(place in places_open(chase, ()) for place in weapons) >= 3


def test_the_wand_stays_where_written_clues_lead_unless_told():
    assert planned(PFAHLER).props["artifact"].at == "greenhouse"
    unlisted = patched(PFAHLER, {"props": {clue: {"leads_to": None} for clue in PFAHLER.props}})
    moved = make_plan(unlisted, 1, move_wand=True)
    assert moved.spots["artifact"].at in ("library", "chapel")
    assert "Write clues that lead there" in moved.notes[0]


def test_a_wand_that_is_moved_takes_the_clues_of_its_new_hiding_place():
    moved = make_plan(PFAHLER, 1, move_wand=True)
    hung = {it.leads_to for clue, it in PFAHLER.props.items() if it.kind == "clue" and moved.spots[clue].at}
    assert hung == {None, moved.spots["artifact"].at}
    assert "greenhouse" not in hung
    assert patched(PFAHLER, moved.patch).props["clue-label"].at == "hall-3"


@pytest.mark.parametrize(
    ("setup", "depth", "said"),
    [
        (corridor(5, THREE_MAKES), 4, "only 3 makes. Add 1 lock of a new make, with its key."),
        (corridor(1, THREE_MAKES), 3, "only 1 part that can be locked one after another. Add 1 room"),
        (corridor(5, THREE_MAKES, exits=2), 3, "the exits take 2 of the 3 locks"),
        (corridor(5, THREE_MAKES), 10**9, "the deepest is --depth 3"),
        (corridor(25, THREE_MAKES), 21, "no plan has more than 20"),
        (corridor(5, THREE_MAKES), 0, "at least 1"),
        (corridor(5, THREE_MAKES, exits=4), None, "a lock for each: 4, and not 3. Add 1."),
        (corridor(5, THREE_MAKES, exits=0), None, "No exit can be reached"),
        (corridor(5, {"a": (1, 0)}), None, 'Add a key with make = "a"'),
    ],
)
def test_it_says_why_not(setup, depth, said):
    assert said in refusal(setup, depth)


def test_an_exit_that_nobody_can_walk_to_is_named():
    places = {"hall": {"kind": "hall"}, "annex": {"kind": "hall"}}
    setup = game(places, {"east": ("hall", "quad"), "west": ("annex", "quad")}, {"a": (2, 1)})
    assert "in the annex, to which no way leads" in refusal(setup)
