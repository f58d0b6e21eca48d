from random import Random

import pytest

from hub.games.ship.rules.upkeep import CHALLENGE_S, ROUND_S
from tests.hub.games.ship.rules.crossing import PANEL, Crossing


@pytest.fixture
def duel(ship):
    ship.engage("ada", "bo")
    return ship


def fighters(ship):
    return [sorted(fight["fighters"]) for fight in ship.state["fights"].values()]


def test_a_fight_needs_its_target_to_confirm(ship):
    assert ship.challenge("ada", to="bo").code == "challenged"
    assert (ship.view("ada")["challenging"], ship.view("bo")["challenged_by"]) == ("bo", ["ada"])
    assert ship.declare("ada", attack="bo").code == "no_fight"
    assert ship.confirm("cy", by="ada").code == ship.confirm("ada", by="bo").code == "no_challenge"
    assert ship.confirm("bo", by="ada").code == "fighting"
    assert fighters(ship) == [["ada", "bo"]]
    assert ship.view("cy")["fight"] is None


def test_a_challenge_is_refused_as_a_round_would_be(ship):
    assert ship.challenge("ada", to="ada").code == "self_attack"
    ship.knock_out("bo")
    assert ship.challenge("ada", to="bo").code == "unconscious"
    ship.badge("bo", on=False)
    assert ship.challenge("ada", to="bo").code == "offline"
    assert ship.at(PANEL).challenge("ada", to="cy").code == "quiet_hours"


def test_a_target_who_declines_is_left_in_peace_for_a_while(ship):
    ship.challenge("ada", to="bo")
    assert ship.decline("bo", by="ada").code == "declined"
    assert "not there" in ship.view("ada")["notice"]
    assert ship.at(120).challenge("ada", to="bo").code == "too_soon"
    assert ship.stow("bo", item="cloak", in_="person").ok
    assert ship.at(121).challenge("ada", to="bo").ok
    assert ship.leave("ada").code == "left"
    assert ship.state["challenges"] == {}


def test_items_are_frozen_from_the_challenge_to_the_end(ship):
    ship.deposit("bo", items=["satchel"])
    ship.obtain("cy", what="food")

    def attempts():
        return {
            ship.stow("bo", item="cloak", in_="person").code,
            ship.give("ada", item="sabre", to="cy").code,
            ship.give("cy", item="item-1", to="bo").code,
            ship.deposit("ada", items=["diary"]).code,
            ship.withdraw("bo", receipt="receipt-1").code,
        }

    ship.challenge("ada", to="bo")
    assert attempts() == {"in_fight"}
    ship.confirm("bo", by="ada")
    assert attempts() == {"in_fight"}
    assert ship.break_up(fight="fight-1").code == "broken_up"
    assert attempts() == {"stowed", "given", "deposited", "withdrawn"}


def test_a_declaration_is_secret_and_so_are_the_hubs_dice():
    seen = []
    for seed, move in enumerate([{"attack": "bo", "weapon": "sabre"}, {}]):
        ship = Crossing(seed).board()
        ship.engage("ada", "bo")
        assert ship.declare("ada", **move)[:4] == (True, "declared", "Ada has declared.", None)
        assert ship.view("ada")["declared"] == {"attack": None, "weapon": None} | move
        assert ship.declare("ada").code == "already_declared"
        seen.append(ship.view("bo"))
    assert seen[0] == seen[1]
    assert seen[0]["fight"]["fighters"]["ada"]["declared"]


def test_the_last_declaration_settles_the_round_and_both_see_the_sums(duel):
    duel.declare("ada", attack="bo", weapon="sabre", attack_dice=[6, 2])
    assert duel.declare("bo", evade_dice=[4]).detail == {"damage": {"bo": 5}, "disengage": []}
    ada, bo = duel.view("bo")["last_round"]["parts"]
    assert ada["attack"] == {
        "stat": 3,
        "kit": 2,
        "bonus": 0,
        "mod": 0,
        "dice": [6, 2],
        "by_hub": False,
        "total": 13,
    }
    assert (bo["evade"]["total"], bo["damage"], duel.hp("bo")) == (8, 5, 3)
    assert duel.view("ada")["last_round"] == duel.view("bo")["last_round"]
    assert duel.view("cy")["last_round"] is None
    assert duel.declare("bo", round=1).code == "too_late"
    assert duel.declare("bo", round=2).code == "declared"


def test_a_declaration_is_checked(duel):
    assert duel.declare("ada", attack="cy").code == "not_in_fight"
    assert duel.declare("ada", attack="ada").code == "self_attack"
    assert duel.declare("bo", attack="ada", weapon="cloak").code == "not_on_person"
    assert duel.declare("bo", evade_dice=[6]).code == "bad_dice"


def test_the_game_master_calls_a_round_and_the_silent_evade(duel):
    duel.declare("ada", attack="bo", attack_dice=[1])
    assert duel.call(fight="fight-1", round=1).detail["disengage"] == ["bo"]
    assert duel.view("bo")["last_round"]["parts"][1]["evade"]["by_hub"]
    assert duel.call(fight="fight-1", round=1).code == "too_late"
    assert duel.replayed() == duel.replay.result()


def test_only_someone_who_got_free_or_was_not_attacked_may_walk_away(duel):
    duel.engage("cy", "bo")
    assert fighters(duel) == [["ada", "bo", "cy"]]
    assert duel.leave("bo").code == "engaged"
    duel.declare("ada", attack="bo", attack_dice=[1])
    duel.declare("bo", attack="cy", attack_dice=[1], evade_dice=[5])
    duel.declare("cy", evade_dice=[1])
    assert [duel.leave(player).code for player in ("cy", "bo", "ada")] == ["engaged", "left", "left"]
    assert fighters(duel) == []


def test_whoever_aimed_at_someone_who_left_declares_again(duel):
    duel.engage("cy", "bo")
    duel.declare("ada", attack="cy")
    duel.badge("cy", on=False)
    assert duel.view("ada")["declared"] is None
    assert duel.alerts == ["left_fight"]


def test_a_round_is_settled_when_the_only_silent_fighter_goes(duel):
    duel.engage("cy", "bo")
    duel.declare("ada", attack="bo", attack_dice=[5])
    duel.declare("bo", evade_dice=[1])
    duel.badge("cy", on=False)
    assert duel.hp("bo") == 5


WAYS_OUT = {
    "badge off": lambda ship: ship.badge("bo", on=False),
    "help": lambda ship: ship.help("bo"),
    "nobody attacks": lambda ship: (ship.declare("ada"), ship.declare("bo")),
    "knocked out": lambda ship: ship.knock_out("bo"),
    "the end": lambda ship: ship.end(),
    "a new panel": lambda ship: ship.edit(patch={"quiet_hours": ["fri 18:00-19:00"]}),
    "silence": lambda ship: ship.at(ROUND_S + 1).tick(),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_nobody_is_trapped_in_a_fight(duel, way):
    WAYS_OUT[way](duel)
    assert fighters(duel) == []
    assert duel.view("ada")["notice"]


def test_timers_have_deadlines_and_stand_still_in_a_pause(ship):
    ship.challenge("ada", to="bo")
    assert ship.game.deadline() == CHALLENGE_S
    ship.at(20).pause()
    assert ship.game.deadline() is None
    ship.at(1020).resume()
    ship.at(1000 + CHALLENGE_S).tick()
    assert ship.state["challenges"] == {"ada": "bo"}
    assert ship.at(1001 + CHALLENGE_S).confirm("bo", by="ada").code == "no_challenge"
    assert ship.game.deadline() is None


def test_a_panel_stops_a_fight(ship):
    ship.at(PANEL - 30).engage("ada", "bo")
    assert ship.game.deadline() == PANEL
    ship.at(PANEL).tick()
    assert (fighters(ship), ship.alerts) == ([], [])


@pytest.mark.parametrize("seed", range(25))
def test_random_brawls_with_undos_and_late_inputs_replay_whole_and_come_to_an_end(seed):
    ship, chance = Crossing(seed, players={"di": {}}).board(), Random(seed)
    for step in range(150):
        one, other = chance.sample(["ada", "bo", "cy", "di"], 2)
        ship.at(step * 5 - chance.choice([0, 0, 0, 0, 40]))
        choice = chance.randrange(12)
        if choice < 3:
            ship.challenge(one, to=other)
            ship.confirm(other, by=one)
        elif choice < 8:
            ship.declare(one, attack=chance.choice([other, other, None]))
        elif choice == 8 and ship.game.fights:
            ship.call(fight=min(ship.game.fights))
        elif choice == 9:
            ship.undo(line=chance.choice([e.line for e in ship.replay.entries if e.input["do"] != "undo"]))
        else:
            ship.leave(one)
            ship.heal(one, hp=5)
            ship.badge(one, on=chance.random() < 0.9)
        for fight in ship.state["fights"].values():
            assert len(fight["fighters"]) >= 2
            assert not all(fighter["declared"] for fighter in fight["fighters"].values())
            assert ship.game.unfit(fight["fighters"]) is None
    assert ship.replayed() == ship.replay.result()
    ship.at(2000).tick()
    assert not any(map(ship.game.is_fighting, ship.state["players"]))
