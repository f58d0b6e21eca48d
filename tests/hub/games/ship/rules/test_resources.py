import pytest

from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import MIDNIGHT, Crossing


@pytest.mark.parametrize(
    ("player", "what", "ok"),
    [
        ("cy", "food", True),
        ("cy", "Clothing", True),
        ("cy", "\tNECESSITIES ", True),
        ("cy", "lantern", False),
        ("bo", "lantern", True),
        ("bo", "pocket watch", False),
        ("ada", " Pocket Watch", True),
        ("ada", "pocketwatch", False),
        ("ada", "elephant", False),
    ],
)
def test_a_routine_thing_needs_resources_of_its_level(ship, player, what, ok):
    verdict = ship.at(MIDNIGHT).obtain(player, what=what)
    assert verdict[:2] == (ok, "obtained" if ok else "ask_gm")
    assert ship.alerts == ([] if ok else ["request"])
    assert ("item-1" in ship.state["items"]) is ok


def test_what_is_obtained_is_a_new_item_on_the_person(ship):
    ship.obtain("bo", what=" Lantern ")
    ship.grant("bo", what="lantern")
    assert ship.where("item-1") == ship.where("item-2") == ("bo", "person")
    assert ship.state["items"]["item-1"]["name"] == "Lantern"
    assert ship.state["players"]["bo"]["resources"] == 1


def test_the_files_spelling_does_not_matter_and_food_is_level_0_even_if_listed():
    ship = Crossing(routine={"Food": 5, " Crème Brûlée ": 0}).board()
    assert ship.obtain("cy", what="food").ok
    assert ship.obtain("cy", what="CRE\u0300ME BRÛLÉE").ok


def test_a_blank_wish_is_unreadable(ship):
    with pytest.raises(InvalidInputError, match="blank"):
        ship.obtain("ada", what="  ")


def test_a_request_waits_in_the_queue_with_its_1886_price(ship):
    ship.at(5).obtain("bo", what="typewriter", price=250, note="For my memoirs")
    [request] = ship.state["requests"]
    assert (request["price"], request["price_1886"], request["status"]) == (250, 12.5, "open")
    assert ship.view("bo")["requests"] == [request]
    assert ship.view("ada")["requests"] == []


def test_a_grant_closes_the_request_and_its_alert_stays(ship):
    ship.obtain("bo", what="Typewriter")
    ship.grant("bo", what="typewriter")
    assert (ship.state["requests"][0]["status"], ship.alerts) == ("granted", ["request"])


@pytest.mark.parametrize(
    ("yes", "code", "status"), [(True, "obtained", "granted"), (False, "denied", "denied")]
)
def test_of_two_answers_only_the_first_counts(ship, yes, code, status):
    ship.obtain("bo", what="Cosh")
    ship.obtain("bo", what="Cosh: large")
    assert ship.answer("bo", what="cosh", yes=yes, note="Hm.", attack=1)[:2] == (True, code)
    assert ship.answer("bo", what="cosh", yes=True).code == "no_request"
    assert [(r["status"], r["answer"]) for r in ship.view("bo")["requests"]] == [
        (status, "Hm."),
        ("open", ""),
    ]
    assert ship.alerts == ["request"]
    assert [item["attack"] for key, item in ship.state["items"].items() if key == "item-1"] == [1] * yes


def test_a_repeated_request_leaves_the_first_as_it_was(ship):
    ship.obtain("bo", what="Typewriter", price=100, note="For the ransom note")
    ship.at(5).obtain("bo", what="typewriter", price=250)
    ship.at(6).obtain("bo", what="typewriter", price=250)
    first, second = ship.state["requests"]
    assert (first["price"], first["note"], second["price"]) == (100, "For the ransom note", 250)
    assert ship.answer("bo", what="typewriter", yes=False, request=first["id"]).code == "denied"
    assert ship.answer("bo", what="typewriter", yes=True, request=first["id"]).code == "no_request"
    assert ship.alerts == ["request"]
    assert ship.answer("bo", what="typewriter", yes=True, request=second["id"]).code == "obtained"
    ship.at(9).obtain("bo", what="typewriter", price=250)
    assert [request["status"] for request in ship.state["requests"]] == ["denied", "granted", "open"]


def test_an_answer_that_names_no_request_settles_all_for_that_thing_with_one_item(ship):
    ship.obtain("bo", what="Cosh", price=1)
    ship.at(5).obtain("bo", what="Cosh", price=2)
    assert [ship.answer("bo", what="cosh", yes=True).code for _ in range(2)] == ["obtained", "no_request"]
    assert (ship.alerts, "item-2" in ship.state["items"]) == ([], False)


def test_a_thing_of_a_free_kind_needs_no_game_master(ship):
    assert ship.obtain("cy", what="Bread", kind="food").code == "obtained"
    assert ship.state["items"]["item-1"]["attributes"] == "Obtained as food."
    assert ship.obtain("cy", what="Pocket Watch", kind="clothing").code == "ask_gm"
