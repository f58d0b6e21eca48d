from collections import Counter
from itertools import permutations
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.games.ship.rules.dice import is_die, roll
from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import HOUR, PANEL, Crossing

# Attack and evade: Ada 3 and 2, Bo 2 and 4, Cy 4 and 1.


def hit(target, *dice, **more):
    return {"attack": target, "attack_dice": list(dice), **more}


def dodge(*dice, **more):
    return {"evade_dice": list(dice), **more}


def outcome(verdict):
    assert verdict[:2] == (True, "fought")
    return verdict.detail["damage"], verdict.detail["disengage"]


def test_each_refusal_is_sought_over_everyone_before_the_next():
    ship = Crossing(players={"di": {}, "ed": {}}).board()
    ship.knock_out("di")
    ship.badge("ed", on=False)
    moves = {"ada": hit("ed", 7), "bo": hit("di", 1, weapon="cloak"), "cy": hit("cy", 1)}
    mends = [
        ("not_running", ship.resume),
        ("quiet_hours", lambda: ship.at(PANEL + HOUR)),
        ("offline", lambda: ship.badge("ed", on=True)),
        ("unconscious", lambda: ship.heal("di", hp=1)),
        ("self_attack", lambda: moves.pop("cy")),
        ("not_on_person", lambda: ship.stow("bo", item="cloak", in_="person")),
        ("bad_dice", lambda: moves.update(ada=hit("ed", 1))),
    ]
    ship.at(PANEL).pause()
    for code, mend in mends:
        for order in permutations(moves):
            assert ship.round(moves={player: moves[player] for player in order})[:2] == (False, code)
        mend()
    assert ship.round(moves=moves).code == "fought"


def test_quiet_hours_include_their_start_and_not_their_end(ship):
    times = (PANEL - 0.001, PANEL, PANEL + HOUR - 0.001, PANEL + HOUR)
    codes = [ship.at(t).fight(ada=hit("bo", 1)).code for t in times]
    assert codes == ["fought", "quiet_hours", "quiet_hours", "fought"]


def test_quiet_hours_stop_only_combat(ship):
    ship.at(PANEL)
    assert ship.give("ada", item="sabre", to="bo").ok
    assert ship.send("ada", to="bo", text="Hush").ok


@pytest.mark.parametrize("weapon", ["diary", "satchel", "pistol"], ids=["in a bag", "another's", "in a room"])
def test_a_weapon_must_be_directly_on_the_person(ship, weapon):
    assert ship.fight(ada=hit("bo", 1, weapon=weapon)).code == "not_on_person"
    assert ship.fight(ada={"weapon": weapon}).code == "not_on_person"


def test_an_undone_weapon_is_refused_and_an_unknown_one_is_unreadable(ship):
    ship.grant("ada", what="Cosh", attack=1)
    ship.undo(line=ship.line)
    assert ship.fight(ada=hit("bo", 1, weapon="item-1")).code == "not_on_person"
    with pytest.raises(InvalidInputError, match="item-2"):
        ship.fight(ada=hit("bo", 1, weapon="item-2"))


@pytest.mark.parametrize(
    "dice", [[], [6], [6, 6], [0], [7], [-1], [3, 2], [2, 6], [6, 3, 1], [6, 0], [12, 1]]
)
@pytest.mark.parametrize("kind", ["attack_dice", "evade_dice"])
def test_real_dice_are_sixes_and_then_one_of_one_to_five(ship, kind, dice):
    assert ship.fight(ada={"attack": "bo", kind: dice}).code == "bad_dice"
    assert ship.state["players"]["bo"]["green"]


@pytest.mark.parametrize(
    "moves",
    [
        {"ada": {"attack": "nemo"}},
        {"nemo": {}},
        {"ada": {"atack": "bo"}},
        {"ada": {"attack": ["bo", "cy"]}},
        {"ada": {"attack_dice": 3}},
        {"ada": {"attack_dice": ["3"]}},
        {"ada": {"attack_dice": [True]}},
        {"ada": {"attack_mod": 1.5}},
        {"ada": {}, "ADA": {}},
        {"ada": None},
        ["ada"],
    ],
)
def test_moves_that_make_no_sense_are_unreadable(ship, moves):
    with pytest.raises(InvalidInputError, match="moves"):
        ship.round(moves=moves)


def test_ids_match_in_any_case(ship):
    assert outcome(ship.round(moves={"ADA": hit("Bo", 5, weapon="Sabre"), "bO": dodge(1)})) == ({"bo": 5}, [])


def test_an_attack_adds_the_named_weapon_the_mod_and_the_die(ship):
    assert outcome(ship.fight(ada=hit("cy", 1), cy=dodge(1))) == ({"cy": 2}, [])
    verdict = ship.fight(ada=hit("cy", 6, 6, 1, weapon="sabre", attack_mod=-12), cy=dodge(1))
    assert outcome(verdict) == ({"cy": 4}, [])


def test_an_evasion_adds_every_item_directly_on_the_person(ship):
    def damage(**more):
        ship.heal("bo", hp=9)
        return outcome(ship.fight(cy=hit("bo", 6, 1), bo=dodge(1, **more)))[0]["bo"]

    assert damage() == 6
    ship.stow("bo", item="cloak", in_="satchel")
    assert damage() == 6
    ship.stow("bo", item="cloak", in_="person")
    assert damage() == 5
    ship.grant("bo", what="Breastplate", evade=2)
    assert damage() == 3
    assert damage(evade_mod=-1) == 4


@pytest.mark.parametrize(("die", "damage"), [(1, {"ada": 2}), (3, {}), (5, {"cy": 2})])
def test_two_who_attack_each_other_compare_once_and_neither_evades(ship, die, damage):
    verdict = ship.fight(ada=hit("cy", die, evade_dice=[6, 6, 5]), cy=hit("ada", 2, evade_dice=[6, 6, 5]))
    assert outcome(verdict) == (damage, [])


def test_damage_from_several_attackers_adds_up(ship):
    assert outcome(ship.fight(ada=hit("bo", 4), cy=hit("bo", 4), bo=dodge(1))) == ({"bo": 5}, [])


def test_in_a_ring_each_attack_meets_an_evade_roll(ship):
    verdict = ship.fight(
        cy=hit("ada", 1, evade_dice=[1]), bo=hit("cy", 3, evade_dice=[1]), ada=hit("bo", 1, evade_dice=[4])
    )
    assert outcome(verdict) == ({"cy": 3}, ["ada", "bo"])


def test_disengaging_takes_beating_the_attack_of_ones_own_target_too(ship):
    moves = {"ada": hit("bo", 5), "cy": hit("bo", 1)}
    assert outcome(ship.fight(**moves, bo=hit("ada", 5, evade_dice=[4]))) == ({"bo": 1}, [])
    assert outcome(ship.fight(**moves, bo=hit("ada", 5, evade_dice=[5]))) == ({"bo": 1}, ["bo"])


def test_nobody_disengages_unconscious(ship):
    verdict = ship.fight(ada=hit("bo", 6, 2), cy=hit("bo", 1), bo=hit("ada", 1, evade_dice=[6, 6, 1]))
    assert outcome(verdict) == ({"bo": 8}, [])


def test_someone_whom_nobody_attacks_evades_nothing(ship):
    assert outcome(ship.fight(ada=hit("bo", 3), bo=dodge(2), cy=dodge(5))) == ({}, [])


def test_damage_lands_together_and_is_told_before_the_floor(ship):
    verdict = ship.fight(ada=hit("bo", 6, 6, 6, 1), bo=hit("cy", 6, 6, 5, evade_dice=[1]), cy=dodge(1))
    assert outcome(verdict) == ({"bo": 17, "cy": 17}, [])
    assert (ship.hp("bo"), ship.hp("cy"), ship.alerts) == (0, 0, ["unconscious"] * 2)
    assert "Bo loses 17 hit points, and is unconscious." in verdict.message


def test_the_hub_rolls_for_every_fighter_and_target_and_an_export_keeps_it(ship):
    ship.fight(ada={"attack": "BO"}, cy={"attack": "ada", "attack_dice": [2], "evade_dice": None})
    moves = ship.replay.entries[-1].input["moves"]
    assert {player: sorted(move) for player, move in moves.items()} == {
        "ada": ["attack", "attack_dice", "evade_dice"],
        "bo": ["evade_dice"],
        "cy": ["attack", "attack_dice", "evade_dice"],
    }
    assert moves["cy"]["attack_dice"] == [2]
    assert ship.replayed() == ship.replay.result()


def test_a_refused_round_has_its_dice_when_a_late_input_lets_it_count(docked):
    docked.badge("ada", on=True)
    assert docked.at(10).fight(ada={"attack": "bo"}).code == "offline"
    rolled = docked.replay.entries[1].input
    docked.at(5).badge("bo", on=True)
    assert (docked.replay.entries[1].verdict.code, docked.replay.entries[1].input) == ("fought", rolled)
    assert docked.replayed() == docked.replay.result()


def test_the_hubs_die_has_a_mean_of_4_2_and_never_totals_a_multiple_of_6():
    dice = Random(1886)
    rolls = [roll(dice) for _ in range(100_000)]
    totals = Counter(map(sum, rolls))
    assert all(map(is_die, rolls))
    assert fmean(totals.elements()) == pytest.approx(4.2, abs=0.04)
    assert not [total for total in totals if total % 6 == 0]
    assert max(totals) > 30


PLAYERS = ["ada", "bo", "cy", "di"]
DIE = st.builds(lambda sixes, last: [6] * sixes + [last], st.integers(0, 2), st.integers(1, 5))
MOVE = st.fixed_dictionaries(
    {},
    optional={
        "attack": st.sampled_from(PLAYERS),
        "attack_dice": DIE,
        "evade_dice": DIE,
        "attack_mod": st.integers(-3, 3),
    },
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(PLAYERS), MOVE, min_size=2), st.data())
def test_a_rounds_result_does_not_depend_on_the_order_of_its_moves(moves, data):
    shuffled = dict(data.draw(st.permutations(list(moves.items()))))
    one, other = (Crossing(players={"di": {"hp": 3}}).board() for _ in range(2))
    assert one.round(moves=moves) == other.round(moves=shuffled)
    assert one.state == other.state
