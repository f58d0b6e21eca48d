import pytest

from hub.rules.viewer import ForbiddenError, Viewer
from props.errors import InvalidInputError


def money(ship):
    return [sheet["money"] for sheet in ship.state["players"].values()]


def test_a_thousand_small_payments_lose_no_cent(cast):
    for _ in range(1250):
        assert cast.pay("ada", to="bo", amount=0.01).ok
    assert money(cast) == [0, 12.5, 0]
    assert cast.pay("ada", to="bo", amount=0.01).code == "no_money"


@pytest.mark.parametrize("amount", [0, -1, 0.001, 1.005, 1e-9, 1e12, "2", True])
def test_an_amount_is_whole_cents_and_more_than_nothing(cast, amount):
    with pytest.raises(InvalidInputError, match="amount"):
        cast.pay("ada", to="bo", amount=amount)


def test_the_refusals_come_in_order(cast):
    cast.badge("bo", on=False)
    assert cast.pay("ada", to="bo", amount=13).code == "no_money"
    assert cast.pay("ada", to="bo", amount=1).code == "offline"
    cast.damage("ada", hp=10)
    assert cast.pay("ada", to="bo", amount=13).code == "unconscious"


def test_staff_give_and_take_and_the_ledger_has_it_all(cast):
    cast.pay("ada", to="bo", amount=0.1 + 0.2)
    cast.credit("cy", amount=5, note="Won at whist")
    assert cast.debit("cy", amount=5.01).code == "no_money"
    cast.debit("cy", amount=2)
    assert money(cast) == [12.2, 0.3, 3]
    lines = [(line["from"], line["to"], line["amount"]) for line in cast.state["payments"]]
    assert lines == [("ada", "bo", 0.3), (None, "cy", 5), ("cy", None, 2)]
    assert cast.news("cy") == [
        "A game master gives you $5.00. Won at whist.",
        "A game master takes $2.00 from you.",
    ]


def test_paying_yourself_makes_no_money(cast):
    cast.pay("ada", to="ada", amount=10)
    assert money(cast) == [12.5, 0, 0]


def test_an_edit_of_the_sheet_keeps_what_was_spent_and_leaves_no_debt(cast):
    cast.pay("ada", to="bo", amount=10)
    cast.edit(patch={"players": {"ada": {"money": 20}}})
    assert money(cast) == [10, 10, 0]
    cast.edit(patch={"players": {"ada": {"money": 1}}})
    assert money(cast) == [0, 10, 0]


def test_money_that_is_for_staff_only_is_not_on_a_phone(cast):
    cast.edit(patch={"visibility": {"money": "staff"}})
    cast.credit("ada", amount=7)
    assert "money" not in cast.view("ada")["players"]["ada"]
    assert cast.news("ada") == []
    with pytest.raises(ForbiddenError):
        cast.game.permit(Viewer("player", "ada"), {"do": "pay", "player": "ada"}, frozenset())
