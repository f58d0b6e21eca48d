import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from props.errors import InvalidInputError
from tests.hub.games.ship.rules.crossing import FILE, MIDNIGHT, SATURDAY_9, Crossing


def test_others_see_only_what_is_visible_and_directly_on_the_person(ship):
    assert ship.state["players"]["ada"]["shows"] == ["sabre"]
    ship.grant("ada", what="Hat", visible=True)
    assert ship.view("bo")["players"]["ada"]["shows"] == ["item-1", "sabre"]
    ship.stow("ada", item="sabre", in_="room")
    ship.deposit("ada", items=["item-1"])
    assert ship.state["players"]["ada"]["shows"] == []


def test_stowing_moves_things_between_person_room_and_bags(ship):
    ship.stow("bo", item="satchel", in_="room")
    for envelope in ("person", "SATCHEL", "satchel", "room"):
        assert ship.stow("bo", item="cloak", in_=envelope)[:2] == (True, "stowed")
        assert ship.where("cloak") == ("bo", envelope.lower())


def test_stows_refusals_come_in_order(ship):
    ship.grant("ada", what="Trunk", bag=True, visible=True)
    ship.deposit("ada", items=["item-1"])
    assert ship.stow("ada", item="item-1", in_="satchel").code == "not_yours"
    assert ship.stow("bo", item="item-1", in_="satchel").code == "not_yours"
    assert ship.stow("ada", item="item-1", in_="valise").code == "in_safe"
    assert ship.stow("ada", item="valise", in_="item-1").code == "in_safe"
    ship.withdraw("ada", receipt="receipt-1")
    assert ship.stow("ada", item="item-1", in_="valise").code == "bag_in_bag"
    assert ship.stow("ada", item="valise", in_="valise").code == "bag_in_bag"
    assert ship.stow("ada", item="sabre", in_="valise").code == "must_be_visible"


def test_what_is_in_a_bag_in_the_safe_is_in_the_safe(ship):
    ship.deposit("ada", items=["valise"])
    assert (ship.where("valise"), ship.where("diary")) == (("ada", "safe"), ("ada", "valise"))
    assert ship.stow("ada", item="diary", in_="person").code == "in_safe"
    assert ship.give("ada", item="diary", to="bo").code == "not_on_person"
    assert ship.deposit("ada", items=["diary"]).code == "not_on_person"


@pytest.mark.parametrize("envelope", ["safe", "sabre", "trunk", "item-1"])
def test_only_person_room_or_a_bag_can_be_stowed_in(ship, envelope):
    with pytest.raises(InvalidInputError, match="no bag"):
        ship.stow("ada", item="diary", in_=envelope)


def test_gives_refusals_come_in_order(ship):
    ship.stow("ada", item="valise", in_="room")
    ship.badge("cy", on=False)
    assert ship.give("bo", item="diary", to="cy").code == "not_yours"
    assert ship.give("ada", item="diary", to="cy").code == "not_on_person"
    ship.stow("ada", item="valise", in_="person")
    assert ship.give("ada", item="diary", to="cy").code == "offline"
    assert ship.give("ada", item="diary", to="bo")[:2] == (True, "given")
    assert (ship.where("diary"), ship.where("valise")) == (("bo", "person"), ("ada", "person"))


def test_an_unconscious_player_can_be_given_something(ship):
    ship.knock_out("bo")
    assert ship.give("ada", item="sabre", to="bo").code == "given"
    assert ship.state["players"]["bo"]["shows"] == ["sabre"]


def test_deposits_refusals_come_in_order_over_all_its_items(ship):
    assert ship.at(MIDNIGHT).deposit("bo", items=["cloak", "sabre"]).code == "central_closed"
    assert ship.at(SATURDAY_9).deposit("bo", items=["cloak", "sabre"]).code == "not_yours"
    assert ship.deposit("bo", items=["satchel", "cloak"]).code == "not_on_person"
    assert ship.where("satchel") == ("bo", "person")
    assert ship.deposit("bo", items=["satchel", "satchel"]).detail == {"receipt": "receipt-1"}
    assert (ship.where("satchel"), ship.where("receipt-1")) == (("bo", "safe"), ("bo", "person"))


def test_a_bag_and_its_contents_leave_the_safe_with_the_receipts_bearer(ship):
    ship.deposit("ada", items=["valise", "sabre"])
    ship.deposit("bo", items=["satchel"])
    ship.give("ada", item="receipt-1", to="cy")
    assert ship.at(9).withdraw("cy", receipt="receipt-1")[:2] == (True, "withdrawn")
    assert [ship.where(item) for item in ("valise", "sabre", "diary", "satchel")] == [
        ("cy", "person"),
        ("cy", "person"),
        ("cy", "valise"),
        ("bo", "safe"),
    ]
    assert "receipt-1" not in ship.state["items"]
    entry = ship.state["ledger"]["receipt-1"]
    assert (entry["player"], entry["items"]) == ("ada", ["Valise", "Cavalry sabre"])
    assert (entry["withdrawn_by"], entry["withdrawn_t"]) == ("cy", 9)


@pytest.mark.parametrize("items", [["valise", "diary"], ["diary", "valise"]])
def test_an_item_that_is_named_beside_its_bag_is_left_by_itself(ship, items):
    assert ship.deposit("ada", items=items).code == "deposited"
    ship.withdraw("ada", receipt="receipt-1")
    assert ship.where("diary") == ("ada", "person")


def test_a_receipt_must_be_carried(ship):
    ship.deposit("ada", items=["sabre"])
    ship.stow("ada", item="receipt-1", in_="room")
    assert ship.withdraw("ada", receipt="receipt-1").code == "no_receipt"
    ship.stow("ada", item="receipt-1", in_="valise")
    ship.stow("ada", item="valise", in_="room")
    assert ship.withdraw("ada", receipt="receipt-1").code == "no_receipt"
    ship.stow("ada", item="valise", in_="person")
    assert ship.withdraw("ada", receipt="receipt-1").code == "withdrawn"
    assert ship.give("ada", item="receipt-1", to="bo").code == "not_yours"
    assert ship.at(MIDNIGHT).withdraw("ada", receipt="receipt-1").code == "central_closed"


def test_a_receipt_can_itself_be_left_in_the_safe(ship):
    ship.deposit("ada", items=["sabre"])
    ship.deposit("ada", items=["receipt-1"])
    codes = [ship.withdraw("ada", receipt=f"receipt-{n}").code for n in (1, 2, 1)]
    assert codes == ["no_receipt", "withdrawn", "withdrawn"]


def test_undone_ids_are_refused_and_never_used_again(ship):
    ship.grant("ada", what="Trunk", bag=True)
    ship.deposit("ada", items=["sabre"])
    ship.undo(line=4)
    ship.undo(line=5)
    assert ship.stow("ada", item="item-1", in_="room").code == "not_yours"
    assert ship.stow("ada", item="diary", in_="item-1").code == "not_yours"
    assert ship.give("ada", item="receipt-1", to="bo").code == "not_yours"
    assert ship.deposit("ada", items=["item-1"]).code == "not_yours"
    assert ship.withdraw("ada", receipt="receipt-1").code == "no_receipt"
    assert ship.deposit("ada", items=["sabre"]).detail == {"receipt": "receipt-2"}
    assert ship.obtain("ada", what="food").detail == {"item": "item-2"}


@pytest.mark.parametrize("receipt", ["receipt-2", "receipt-0", "receipt-01", "item-1", "sabre"])
def test_an_id_that_was_never_a_receipt_is_unreadable(ship, receipt):
    ship.obtain("ada", what="food")
    ship.deposit("ada", items=["sabre"])
    with pytest.raises(InvalidInputError, match="no receipt"):
        ship.withdraw("ada", receipt=receipt)


def test_ids_go_by_arrival_and_a_refusal_takes_none(ship):
    ship.at(20).obtain("cy", what="lantern")
    ship.obtain("ada", what="food")
    ship.at(10).obtain("bo", what="food")
    assert (ship.where("item-1")[0], ship.where("item-2")[0]) == ("ada", "bo")
    assert ship.at(15).give("ada", item="item-1", to="bo").code == "not_yours"


def test_staff_can_take_something_out_of_the_safe_for_good(ship):
    ship.deposit("ada", items=["valise", "sabre"])
    assert ship.put(item="valise", to="cy", in_="room").code == "put"
    assert ship.withdraw("ada", receipt="receipt-1").detail == {"items": ["sabre"]}
    assert (ship.where("valise"), ship.where("diary")) == (("cy", "room"), ("cy", "valise"))


def test_a_scrapped_bag_leaves_its_contents_where_it_was(ship):
    ship.deposit("ada", items=["valise"])
    assert [ship.scrap(item="valise").code for _ in range(2)] == ["scrapped", "no_item"]
    assert ship.put(item="valise", to="bo").code == "no_item"
    assert ship.withdraw("ada", receipt="receipt-1").detail == {"items": ["diary"]}


def test_an_edit_changes_a_card_wherever_play_has_taken_it(ship):
    ship.give("ada", item="valise", to="cy")
    ship.edit(patch={"items": {"diary": {"attributes": "Plain."}, "map": {"owner": "ada", "in": "valise"}}})
    assert ship.state["items"]["diary"]["attributes"] == "Plain."
    assert ship.where("diary") == ship.where("map") == ("cy", "valise")
    ship.edit(patch={"items": {"pistol": {"owner": "bo"}}})
    assert ship.where("pistol") == ("bo", "room")


@pytest.mark.parametrize(
    "change",
    [{"satchel": None}, {"satchel": {"bag": False}}, {"cloak": {"visible": True}}, {"cloak": {"bag": True}}],
)
def test_an_edit_leaves_nothing_in_a_bag_that_may_not_be_there(ship, change):
    ship.stow("bo", item="cloak", in_="satchel")
    ship.edit(patch={"items": change})
    assert ship.where("cloak") == ("bo", "person")


PLAYER = st.sampled_from(list(FILE.players))
PICK = st.integers(0, 50)
STEP = st.tuples(st.sampled_from(["stow", "give", "deposit", "withdraw", "undo"]), PICK, PICK, PLAYER)


def move_something(ship, action, first, second, other):
    items = ship.state["items"]
    item = sorted(items)[first % len(items)]
    owner = items[item]["owner"]
    if action == "stow":
        envelopes = ["person", "room", "valise", "satchel"]
        ship.stow(owner, item=item, in_=envelopes[second % len(envelopes)])
    elif action == "give":
        ship.give(owner, item=item, to=other)
    elif action == "deposit":
        own = sorted(key for key in items if items[key]["owner"] == owner)
        ship.deposit(owner, items=[item, own[second % len(own)]])
    elif action == "withdraw" and (receipts := [key for key in sorted(items) if key not in FILE.items]):
        receipt = receipts[first % len(receipts)]
        ship.withdraw(items[receipt]["owner"], receipt=receipt)
    elif action == "undo" and (lines := [e.line for e in ship.replay.entries[3:] if e.input["do"] != "undo"]):
        ship.undo(line=lines[first % len(lines)])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(STEP, min_size=10, max_size=40))
def test_items_are_never_made_or_lost_by_moving_them(steps):
    ship = Crossing().board()
    for step in steps:
        move_something(ship, *step)
        items = ship.state["items"]
        unspent = {receipt for receipt, entry in ship.state["ledger"].items() if not entry["withdrawn_by"]}
        assert items.keys() == FILE.items.keys() | unspent
        for item_id, item in items.items():
            if item["in"] == "safe":
                assert ship.game.items[item_id].receipt in unspent
            elif item["in"] not in ("person", "room"):
                bag = items[item["in"]]
                assert (bag["bag"], bag["owner"]) == (True, item["owner"])
                assert (item["bag"], item["visible"]) == (False, False)
    assert ship.replayed() == ship.replay.result()


def test_the_ledger_lists_only_what_is_still_in_the_safe(ship):
    ship.deposit("ada", items=["sabre", "diary", "valise"])
    ship.put(item="diary", to="cy")
    assert ship.state["ledger"]["receipt-1"]["items"] == ["Cavalry sabre", "Valise"]
    ship.scrap(item="sabre")
    ship.withdraw("ada", receipt="receipt-1")
    entry = ship.state["ledger"]["receipt-1"]
    assert (entry["items"], entry["deposited"]) == (["Valise"], ["Cavalry sabre", "Diary", "Valise"])
