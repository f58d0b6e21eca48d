import json

import pytest

from hub.games.ship.rules.permissions import MOST_ITEMS, MOST_OPEN_REQUESTS, OWN_ACTIONS
from hub.rules.viewer import HOST, SCREEN, ForbiddenError, Viewer
from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import Crossing

BO = Viewer("player", "bo")


def permitted(ship, viewer, **given):
    try:
        return ship.game.permit(viewer, given, frozenset({"items/diary"})) == given
    except ForbiddenError:
        return False


def test_a_player_sends_only_their_own_actions(ship):
    fields = {"player": "Bo", "item": "Diary", "letter": "letter-1"}
    allowed = {action for action in ship.game.actions if permitted(ship, BO, do=action, **fields)}
    assert not allowed & {"damage", "credit", "debit", "plant", "write", "write_back", "confide", "remove"}
    assert allowed == OWN_ACTIONS | {"help", "safe"}
    assert not allowed & {"round", "heal", "grant", "answer", "put", "tap", "call", "undo", "edit", "join"}
    for viewer in (Viewer("player", "ada"), HOST, SCREEN):
        assert not [action for action in ship.game.actions if permitted(ship, viewer, do=action, player="bo")]


@pytest.mark.parametrize("field", [{"attack_mod": 9}, {"evade_mod": 9}, {"rolled": ["evade_dice"]}])
def test_a_player_cannot_change_a_roll_or_pass_it_off_as_the_hubs(ship, field):
    assert not permitted(ship, BO, do="declare", player="bo", **field)


@pytest.mark.parametrize(("wish", "most"), [("food", MOST_ITEMS - 2), ("wish {}", MOST_OPEN_REQUESTS)])
def test_a_phone_cannot_obtain_or_ask_without_end(ship, wish, most):
    for number in range(most):
        assert permitted(ship, BO, do="obtain", player="bo")
        ship.obtain("bo", what=wish.format(number))
    assert not permitted(ship, BO, do="obtain", player="bo")


def test_of_others_a_player_sees_stickers_and_the_fronts_of_shown_items(ship):
    seen = ship.view("bo")
    assert seen["players"]["ada"] == {"name": "Ada", "green": True, "orange": True, "shows": ["sabre"]}
    assert seen["items"]["sabre"] == {"name": "Cavalry sabre", "owner": "ada", "in": "person"}
    assert sorted(seen["items"]) == ["cloak", "sabre", "satchel"]
    assert (seen["players"]["bo"]["hp"], seen["items"]["cloak"]["evade"]) == (8, 1)


def test_what_others_do_in_private_changes_no_view(ship):
    def views():
        return json.dumps([ship.view("bo"), ship.game.view(SCREEN), ship.game.view(HOST)])

    ship.fight(cy={"attack": "ada", "attack_dice": [1]}, ada={"evade_dice": [1]})
    before = views()
    ship.at(50).send("ada", to="cy", text="Secret")
    ship.deposit("ada", items=["diary"])
    ship.give("ada", item="valise", to="cy")
    ship.obtain("cy", what="Poison")
    ship.heal("ada", hp=1)
    ship.engage("ada", "cy")
    ship.badge("ada", on=False)
    ship.at(40_000).tap(node="central", tag="cy")
    assert views() == before


def test_the_screen_has_the_passenger_list_only_once_the_end_is_confirmed():
    ship = Crossing()
    ship.end()
    assert "players" not in ship.game.view(SCREEN)
    ship.confirm_result()
    assert "hp" not in ship.game.view(SCREEN)["players"]["ada"]


def test_no_error_or_refusal_names_an_item_of_somebody_else(ship):
    with pytest.raises(InvalidInputError) as error:
        ship.stow("bo", item="diar", in_="valis")
    assert not any(word in str(error.value) for word in ("diary", "valise", "pistol"))
    assert "iary" not in ship.give("bo", item="diary", to="cy").message
