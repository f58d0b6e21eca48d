import json

import pytest

from hub.games.ship.rules.permissions import OWN_ACTIONS
from hub.games.ship.rules.phase_guards import PLAY
from hub.rules.viewer import ForbiddenError, Viewer
from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import CAST, Crossing


def test_a_locked_voyage_is_prepared_and_read_before_its_start_and_not_played():
    ship = Crossing(file=CAST).at(-60)
    for verdict in (
        ship.tap(node="central", tag="ada"),
        ship.obtain("ada", what="food"),
        ship.find("ada", item="locket"),
        ship.fight(ada={"attack": "bo"}),
    ):
        assert verdict.code == "not_running"
    assert ship.write(as_="The Line", to=["ada"], text="Welcome aboard.").ok
    assert ship.grant("ada", what="Map").ok
    assert ship.read("ada", letter="letter-1").ok
    assert ship.help("ada").ok
    assert ship.view("ada")["players"]["ada"]["secrets"] == "Is travelling under a false name."
    assert {"read", "report", "block", "acknowledge"} == OWN_ACTIONS - PLAY


def test_the_lock_follows_an_edit_and_an_old_file_has_none():
    ship = Crossing(file=CAST)
    ship.at(-60).edit(patch={"starts": "2027-06-04T19:00:00"})
    assert [ship.at(t).badge("ada", on=True).ok for t in (3599, 3600)] == [False, True]
    assert Crossing().at(-60).badge("ada", on=True).ok


def test_damage_fells_a_player_once_and_takes_them_out_of_a_fight(cast):
    cast.engage("ada", "bo")
    cast.damage("bo", hp=1, note="The claret was poisoned")
    cast.at(1).damage("bo", hp=99)
    cast.at(2).damage("bo", hp=1)
    assert (cast.alerts, cast.state["fights"]) == (["unconscious"], {})
    assert cast.news("bo") == [
        "The claret was poisoned. You lose 1 hit point. Take off your green sticker.",
        "You lose 7 hit points. You are unconscious.",
    ]


def test_healing_ends_only_that_players_alert_and_an_undo_brings_it_back(cast):
    cast.damage("bo", hp=99)
    cast.damage("cy", hp=99)
    cast.heal("bo", hp=0)
    assert len(cast.alerts) == 2
    cast.heal("bo", hp=1)
    assert [alert["message"] for alert in cast.state["alerts"]] == ["Cy is unconscious."]
    cast.undo(line=cast.line)
    assert len(cast.alerts) == 2


def test_a_bonus_counts_only_directly_on_the_person(cast):
    def roll():
        cast.fight(ada={"attack": "cy", "attack_dice": [1]}, cy={"evade_dice": [5]})
        attack = cast.view("ada")["last_round"]["parts"][0]["attack"]
        return attack["kit"], attack["bonus"], attack["total"]

    assert roll() == (0, 1, 5)
    cast.stow("ada", item="ring", in_="valise")
    assert roll() == (0, 0, 4)


def test_the_last_use_ends_an_item_and_staff_hear_of_each(cast):
    assert cast.use("ada", item="sabre").code == "no_use"
    cast.stow("ada", item="tonic", in_="room")
    assert cast.use("ada", item="tonic").code == "not_on_person"
    cast.stow("ada", item="tonic", in_="valise")
    assert [cast.use("ada", item="tonic").code for _ in range(3)] == ["used", "used", "not_yours"]
    assert ("tonic" in cast.state["items"], cast.alerts) == (False, ["used", "used"])


def test_an_edit_gives_back_no_use_that_was_spent(cast):
    cast.use("ada", item="tonic")
    cast.edit(patch={"items": {"tonic": {"name": "Elixir"}}})
    assert cast.state["items"]["tonic"]["uses"] == 1
    cast.edit(patch={"items": {"tonic": {"uses": 5}}})
    assert cast.state["items"]["tonic"]["uses"] == 4


def test_a_phone_finds_only_with_the_cards_code(cast):
    given = {"do": "find", "player": "bo", "item": "locket"}
    assert 'ocket"' not in json.dumps(cast.view("bo"))
    with pytest.raises(ForbiddenError, match="scan its card"):
        cast.game.permit(Viewer("player", "bo"), given, frozenset({"items/sabre"}))
    assert cast.game.permit(Viewer("player", "bo"), given, frozenset({"items/locket"})) == given
    assert cast.find("bo", item="sabre").code == "not_there"


def test_a_bag_is_found_with_what_is_in_it():
    items = {"chest": {"at": "The hold", "bag": True}, "map": {"in": "chest"}}
    ship = Crossing(file=CAST, items=items).board()
    assert ship.find("bo", item="map").code == "not_there"
    ship.find("bo", item="chest")
    assert (ship.where("chest"), ship.where("map")) == (("bo", "person"), ("bo", "chest"))


def test_a_new_hiding_place_takes_nothing_from_its_finder(cast):
    cast.edit(patch={"items": {"locket": {"at": "The hold"}}})
    assert cast.state["items"]["locket"]["at"] == "The hold"
    cast.find("bo", item="locket")
    cast.edit(patch={"items": {"locket": {"at": "The bridge"}}})
    assert (cast.where("locket"), cast.state["items"]["locket"]["at"]) == (("bo", "person"), None)


def test_staff_plant_a_new_item_or_one_that_somebody_had(cast):
    assert cast.plant(at="The bridge", what="Bloody glove", uses=1).detail == {"item": "item-1"}
    cast.plant(at="The hold", item="valise")
    assert not {"item-1", "valise", "diary"} & cast.view("ada")["items"].keys()
    assert [cast.find("cy", item=item).code for item in ("item-1", "valise")] == ["found", "found"]
    assert cast.where("diary") == ("cy", "valise")


@pytest.mark.parametrize(
    ("item", "fault"),
    [
        ({"name": "Stray"}, "items.x.owner: this is missing"),
        ({"owner": "ada", "at": "Deck"}, "items.x.at: an item with an owner"),
        ({"in": "room", "at": "Deck"}, "items.x.at: an item that lies"),
        ({"owner": "ada", "uses": 0}, "items.x.uses"),
    ],
)
def test_an_item_is_in_exactly_one_place(item, fault):
    with pytest.raises(InvalidInputError, match=fault):
        Crossing(items={"x": item})


def test_a_player_is_told_what_is_done_to_them_until_they_acknowledge_it(cast):
    cast.give("ada", item="sabre", to="bo")
    cast.pay("ada", to="bo", amount=2.5)
    cast.obtain("bo", what="Parrot")
    cast.answer("bo", what="Parrot", yes=False, note="Not at sea")
    seen = cast.view("bo")["news"][-1]["number"]
    cast.fight(cy={"attack": "bo", "attack_dice": [3]}, bo={"evade_dice": [1]})
    cast.heal("bo", hp=9)
    cast.put(item="pistol", to="bo")
    assert cast.news("bo")[:3] == [
        "Ada gives you: Cavalry sabre.",
        "Ada pays you $2.50.",
        "Your request is denied: Parrot. Not at sea.",
    ]
    cast.acknowledge("bo", number=seen)
    assert cast.news("bo") == [
        "You are hit in a fight. You lose 2 hit points. Take off your green sticker.",
        "You are healed, and have 8 of 8 hit points. Wear both stickers.",
        "A game master gives you: Pocket pistol.",
    ]
    assert cast.news("ada") == []


def test_a_removed_passengers_things_are_lost_property_but_not_those_that_she_gave_away(cast):
    cast.give("ada", item="sabre", to="bo")
    cast.give("bo", item="satchel", to="ada")
    cast.deposit("ada", items=["ring"])
    cast.give("ada", item="receipt-1", to="cy")
    cast.obtain("ada", what="Parrot")
    cast.send("ada", to="bo", text="Farewell")
    cast.engage("ada", "cy")
    before = cast.state
    assert cast.remove("ada").code == "removed"
    places = [cast.where(item) for item in ("sabre", "satchel", "valise", "diary")]
    assert places == [("bo", "person"), (None, "safe"), (None, "safe"), (None, "valise")]
    assert ("ada" in cast.state["players"], cast.state["fights"], cast.alerts) == (False, {}, [])
    assert (cast.game.name("ada"), cast.state["payments"][-1]["amount"]) == ("Ada", 12.5)
    line = cast.line
    assert cast.withdraw("cy", receipt="receipt-1").detail == {"items": ["ring"]}
    cast.undo(line=cast.line)
    cast.undo(line=line)
    assert cast.state == before


def test_a_removal_takes_her_out_of_the_cues_and_waits_for_the_all_clear():
    cues = {
        cue: {"verdict": "online", "player": players, "sound": "bell.mp3"}
        for cue, players in (("hers", ["ada"]), ("theirs", ["ada", "bo"]))
    }
    ship = Crossing(cues=cues)
    ship.help("ada")
    assert ship.remove("ada").code == "calling"
    ship.all_clear()
    ship.remove("ada")
    assert {key: cue.player for key, cue in ship.game.setup.cues.items()} == {"hers": (), "theirs": ("bo",)}
    assert ship.game.setup.cues["hers"].verdict == ()
